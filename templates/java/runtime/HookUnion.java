/** The variants of one union type, which declares them while its class is initialized. */
final class HookUnion {
  /** Holds a value of a variant that the schema does not list. */
  static final Variant<JsonNode> UNKNOWN = new Variant<>(JsonNodeType.OBJECT, HookCodec.ANY_OBJECT);

  /**
   * The outcomes so far of the outermost attempt at several variants on this thread. Without them,
   * each level of a recursive union would double the time that decoding takes.
   */
  private static final ThreadLocal<Map<HookUnion, Map<JsonNode, Outcome>>> OUTCOMES =
      new ThreadLocal<>();

  private final String tag;
  private final List<Variant<?>> variants = new ArrayList<>();

  /** A union whose variants are tried in order. */
  HookUnion() {
    this(null);
  }

  /** A union whose object variants are told apart by the property {@code tag}. */
  HookUnion(String tag) {
    this.tag = tag;
  }

  <T> Variant<T> variant(JsonNodeType type, HookCodec<T> codec) {
    Variant<T> variant = new Variant<>(type, codec);
    variants.add(variant);
    return variant;
  }

  Choice<?> decode(JsonNode json) {
    List<Variant<?>> candidates = new ArrayList<>(variants);
    candidates.removeIf(variant -> variant.type != json.getNodeType());
    if (candidates.isEmpty()) {
      throw InvalidPayloadException.expected(jsonTypes(), json);
    }
    if (tag != null && json.isObject()) {
      String value = HookCodec.STRING.decode(tag, json.get(tag));
      candidates.removeIf(variant -> !variant.tags.contains(value));
    } else {
      candidates.removeIf(variant -> variant.isRuledOut(json));
    }
    return switch (candidates.size()) {
      case 0 -> UNKNOWN.decode(json);
      case 1 -> candidates.get(0).decode(json);
      default -> remember(candidates, json).get();
    };
  }

  private String jsonTypes() {
    return variants.stream()
        .map(variant -> variant.type.name().toLowerCase(Locale.ROOT))
        .distinct()
        .collect(Collectors.joining(" or "));
  }

  private Outcome remember(List<Variant<?>> candidates, JsonNode json) {
    if (OUTCOMES.get() == null) {
      OUTCOMES.set(new HashMap<>());
      try {
        return attempt(candidates, json);
      } finally {
        OUTCOMES.remove();
      }
    }
    Map<JsonNode, Outcome> known =
        OUTCOMES.get().computeIfAbsent(this, union -> new IdentityHashMap<>());
    if (!known.containsKey(json)) {
      known.put(json, attempt(candidates, json));
    }
    return known.get(json);
  }

  private static Outcome attempt(List<Variant<?>> candidates, JsonNode json) {
    InvalidPayloadException first = null;
    for (Variant<?> variant : candidates) {
      try {
        return new Outcome(variant.decode(json), null);
      } catch (InvalidPayloadException e) {
        first = first == null ? e : first;
      }
    }
    return new Outcome(null, first);
  }

  private record Outcome(Choice<?> choice, InvalidPayloadException failure) {
    Choice<?> get() {
      if (failure != null) {
        throw failure;
      }
      return choice;
    }
  }

  /** One of the types that a union can hold. */
  static final class Variant<T> {
    private final JsonNodeType type;
    private final HookCodec<T> codec;
    private final Set<String> tags = new HashSet<>();
    private final Map<String, JsonNode> guards = new HashMap<>();

    private Variant(JsonNodeType type, HookCodec<T> codec) {
      this.type = type;
      this.codec = codec;
    }

    /** Adds a value of the union's tag that picks this variant. */
    Variant<T> tag(String value) {
      tags.add(value);
      return this;
    }

    /** Adds a property that this variant fixes to one value. */
    <V> Variant<T> guard(String key, HookCodec<V> valueCodec, V value) {
      guards.put(key, valueCodec.encode(value));
      return this;
    }

    Choice<T> of(T value) {
      return new Choice<>(this, codec.copy(value));
    }

    private Choice<T> decode(JsonNode json) {
      return new Choice<>(this, codec.decode(json));
    }

    private boolean isRuledOut(JsonNode json) {
      return guards.entrySet().stream()
          .anyMatch(guard -> contradicts(json.path(guard.getKey()), guard.getValue()));
    }

    private static boolean contradicts(JsonNode found, JsonNode wanted) {
      if (found.isNumber() && wanted.isNumber()) {
        return !HookJson.isFinite(found)
            || found.decimalValue().compareTo(wanted.decimalValue()) != 0;
      }
      return found.getNodeType() == wanted.getNodeType() && !found.equals(wanted);
    }
  }

  /** A variant with its value. */
  record Choice<T>(Variant<T> variant, T value) {
    @SuppressWarnings("unchecked") // The same variant has the same type.
    <V> Optional<V> as(Variant<V> wanted) {
      return wanted == variant ? Optional.of((V) value) : Optional.empty();
    }

    JsonNode encode() {
      return variant.codec.encode(value);
    }
  }
}
