/**
 * The properties of one object type, which declares them while its class is initialized.
 *
 * @param <E> the type of undeclared properties
 */
final class HookShape<E> {
  /** Marks a slot without a value, since {@code null} is a value of some. */
  private static final Object ABSENT = new Object();

  private final String name;
  private final HookCodec<E> extraCodec;
  private final Map<String, Property<?>> properties = new LinkedHashMap<>();

  HookShape(String name, HookCodec<E> extraCodec) {
    this.name = name;
    this.extraCodec = extraCodec;
  }

  /** A declared property. In a new builder it holds {@code initial}. */
  record Property<T>(int slot, String key, HookCodec<T> codec, boolean required, Object initial) {
    /** Whether a JSON value, or {@code null} for none, leaves the property unset. */
    private boolean skips(JsonNode json) {
      return !required && (json == null || json.isNull() && !codec.acceptsNull());
    }
  }

  <T> Property<T> required(String key, HookCodec<T> codec) {
    return declare(key, codec, true, ABSENT);
  }

  <T> Property<T> optional(String key, HookCodec<T> codec) {
    return declare(key, codec, false, ABSENT);
  }

  <T> Property<T> constant(String key, HookCodec<T> codec, T value) {
    return declare(key, codec, true, value);
  }

  private <T> Property<T> declare(
      String key, HookCodec<T> codec, boolean required, Object initial) {
    Property<T> property = new Property<>(properties.size(), key, codec, required, initial);
    properties.put(key, property);
    return property;
  }

  /** The values of a new builder. */
  Values<E> blank() {
    Object[] slots = properties.values().stream().map(Property::initial).toArray();
    return new Values<>(this, slots, new LinkedHashMap<>());
  }

  Values<E> decode(JsonNode json) {
    HookCodec.expect(json.isObject(), "object", json);
    Object[] slots = new Object[properties.size()];
    int undeclared = json.size();
    for (Property<?> property : properties.values()) {
      JsonNode value = json.get(property.key);
      undeclared -= value == null ? 0 : 1;
      slots[property.slot] =
          property.skips(value) ? ABSENT : property.codec.decode(property.key, value);
    }
    if (undeclared == 0) {
      return new Values<>(this, slots, Collections.emptyMap());
    }
    Map<String, E> extras = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : json.properties()) {
      if (!properties.containsKey(entry.getKey())) {
        extras.put(entry.getKey(), extraCodec.decode(entry.getKey(), entry.getValue()));
      }
    }
    return new Values<>(this, slots, extras);
  }

  /** An object of the declared properties in {@code source}, less optional ones that do not fit. */
  JsonNode gather(Function<String, JsonNode> source) {
    ObjectNode json = HookJson.NODES.objectNode();
    for (Property<?> property : properties.values()) {
      JsonNode value = source.apply(property.key);
      if (value != null && (property.required || fits(property, value))) {
        json.set(property.key, value);
      }
    }
    return json;
  }

  private static boolean fits(Property<?> property, JsonNode value) {
    try {
      property.codec.decode(HookJson.checkDepth(value));
      return true;
    } catch (InvalidPayloadException e) {
      return false;
    }
  }

  /** What one object holds. A builder changes its own copy, and a payload never changes its. */
  static final class Values<E> {
    private final HookShape<E> shape;
    private final Object[] slots;
    private final Map<String, E> extras;

    private Values(HookShape<E> shape, Object[] slots, Map<String, E> extras) {
      this.shape = shape;
      this.slots = slots;
      this.extras = extras;
    }

    @SuppressWarnings("unchecked") // A slot only ever gets values from its property's codec.
    <T> T get(Property<T> property) {
      return has(property) ? (T) slots[property.slot] : null;
    }

    <T> Optional<T> find(Property<T> property) {
      return Optional.ofNullable(get(property));
    }

    <T> NullableProperty<T> findNullable(Property<T> property) {
      return new NullableProperty<>(!has(property), get(property));
    }

    private boolean has(Property<?> property) {
      return slots[property.slot] != ABSENT;
    }

    <T> void set(Property<T> property, T value) {
      try {
        boolean unset = value instanceof JsonNode json && property.skips(json);
        slots[property.slot] = unset ? ABSENT : property.codec.copy(value);
      } catch (InvalidPayloadException e) {
        throw e.under(property.key);
      }
    }

    void clear(Property<?> property) {
      slots[property.slot] = ABSENT;
    }

    Map<String, E> extras() {
      return Collections.unmodifiableMap(extras);
    }

    void putExtra(String key, E value) {
      if (!shape.properties.containsKey(Objects.requireNonNull(key, "name"))) {
        extras.put(key, shape.extraCodec.copy(value));
      }
    }

    void removeExtra(String key) {
      extras.remove(key);
    }

    Values<E> copy() {
      return new Values<>(shape, slots.clone(), new LinkedHashMap<>(extras));
    }

    /** A copy for a payload to keep. */
    Values<E> build() {
      for (Property<?> property : shape.properties.values()) {
        if (property.required && !has(property)) {
          throw new IllegalStateException(
              shape.name + "." + property.key + ": missing required property");
        }
      }
      return copy();
    }

    ObjectNode encode() {
      ObjectNode json = HookJson.NODES.objectNode();
      for (Property<?> property : shape.properties.values()) {
        if (has(property)) {
          json.set(property.key, encode(property));
        }
      }
      extras.forEach((key, value) -> json.set(key, shape.extraCodec.encode(value)));
      return json;
    }

    private <T> JsonNode encode(Property<T> property) {
      return property.codec.encode(get(property));
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Values<?> that
          && Arrays.equals(slots, that.slots)
          && extras.equals(that.extras);
    }

    @Override
    public int hashCode() {
      return 31 * Arrays.hashCode(slots) + extras.hashCode();
    }

    @Override
    public String toString() {
      return shape.name + encode();
    }
  }
}
