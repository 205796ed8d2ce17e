/** Converts one type from and to JSON, and never coerces one JSON type into another. */
final class HookCodec<T> {
  private static final long FIRST_MILLI = -62_135_596_800_000L;
  private static final long LAST_MILLI = 253_402_300_799_999L;

  static final HookCodec<JsonNode> ANY =
      new HookCodec<>(HookJson::freeze, value -> value, HookJson::freeze, true);

  static final HookCodec<JsonNode> ANY_BUT_NULL =
      checked(
          json -> HookJson.freeze(expect(!json.isNull(), "any value but null", json)),
          value -> value);

  static final HookCodec<JsonNode> ANY_OBJECT =
      checked(json -> HookJson.freeze(expect(json.isObject(), "object", json)), value -> value);

  static final HookCodec<NullNode> NULL =
      new HookCodec<>(
          json -> (NullNode) expect(json.isNull(), "null", json),
          value -> value,
          value -> value,
          true);

  static final HookCodec<Boolean> BOOLEAN =
      of(json -> expect(json.isBoolean(), "boolean", json).booleanValue(), BooleanNode::valueOf);

  static final HookCodec<String> STRING =
      of(json -> expect(json.isTextual(), "string", json).textValue(), TextNode::valueOf);

  static final HookCodec<Long> INTEGER = of(HookCodec::decodeInteger, HookJson::integer);

  static final HookCodec<Double> NUMBER = checked(HookCodec::decodeNumber, DoubleNode::valueOf);

  static final HookCodec<Instant> INSTANT =
      new HookCodec<>(
          HookCodec::decodeInstant,
          value -> HookJson.integer(value.toEpochMilli()),
          HookCodec::copyInstant,
          false);

  private final Function<JsonNode, T> decoder;
  private final Function<T, JsonNode> encoder;
  private final UnaryOperator<T> copier;
  private final boolean acceptsNull;

  private HookCodec(
      Function<JsonNode, T> decoder,
      Function<T, JsonNode> encoder,
      UnaryOperator<T> copier,
      boolean acceptsNull) {
    this.decoder = decoder;
    this.encoder = encoder;
    this.copier = value -> copier.apply(Objects.requireNonNull(value, "value"));
    this.acceptsNull = acceptsNull;
  }

  private HookCodec(HookCodec<T> inner) {
    this.decoder = json -> json.isNull() ? null : inner.decode(json);
    this.encoder = value -> value == null ? NullNode.getInstance() : inner.encode(value);
    this.copier = value -> value == null ? null : inner.copy(value);
    this.acceptsNull = true;
  }

  /** For a type whose values are all immutable and valid. */
  static <T> HookCodec<T> of(Function<JsonNode, T> decoder, Function<T, JsonNode> encoder) {
    return new HookCodec<>(decoder, encoder, value -> value, false);
  }

  /** For a type that can hold more than JSON does: a value is kept as it would decode. */
  private static <T> HookCodec<T> checked(
      Function<JsonNode, T> decoder, Function<T, JsonNode> encoder) {
    return new HookCodec<>(decoder, encoder, value -> decoder.apply(encoder.apply(value)), false);
  }

  static <T> HookCodec<T> nullable(HookCodec<T> inner) {
    return new HookCodec<>(inner);
  }

  static <T> HookCodec<List<T>> list(HookCodec<T> item) {
    return new HookCodec<>(
        item::decodeItems,
        values -> {
          ArrayNode json = HookJson.NODES.arrayNode(values.size());
          values.forEach(value -> json.add(item.encode(value)));
          return json;
        },
        values -> values.stream().map(item::copy).toList(),
        false);
  }

  static <T> HookCodec<Map<String, T>> map(HookCodec<T> item) {
    return new HookCodec<>(
        item::decodeProperties,
        values -> {
          ObjectNode json = HookJson.NODES.objectNode();
          values.forEach((key, value) -> json.set(key, item.encode(value)));
          return json;
        },
        values -> {
          Map<String, T> copy = new LinkedHashMap<>();
          values.forEach(
              (key, value) -> copy.put(Objects.requireNonNull(key, "key"), item.copy(value)));
          return Collections.unmodifiableMap(copy);
        },
        false);
  }

  boolean acceptsNull() {
    return acceptsNull;
  }

  T decode(JsonNode json) {
    return decoder.apply(json);
  }

  T decode(String key, JsonNode json) {
    return property(key, json, decoder);
  }

  /** Decodes the value of the property {@code key}, which is {@code null} if that is missing. */
  static <T> T property(String key, JsonNode json, Function<JsonNode, T> decoder) {
    if (json == null) {
      throw InvalidPayloadException.missing(key);
    }
    try {
      return decoder.apply(json);
    } catch (InvalidPayloadException e) {
      throw e.under(key);
    }
  }

  JsonNode encode(T value) {
    return encoder.apply(value);
  }

  /** Checks a value that a user gave, and makes it deeply immutable. */
  T copy(T value) {
    return copier.apply(value);
  }

  List<T> decodeItems(JsonNode json) {
    int size = expect(json.isArray(), "array", json).size();
    List<T> values = new ArrayList<>(size);
    for (int index = 0; index < size; index++) {
      try {
        values.add(decoder.apply(json.get(index)));
      } catch (InvalidPayloadException e) {
        throw e.under(index);
      }
    }
    return Collections.unmodifiableList(values);
  }

  Map<String, T> decodeProperties(JsonNode json) {
    int size = expect(json.isObject(), "object", json).size();
    Map<String, T> values = new LinkedHashMap<>(size + size / 3 + 1);
    for (Map.Entry<String, JsonNode> entry : json.properties()) {
      values.put(entry.getKey(), decode(entry.getKey(), entry.getValue()));
    }
    return Collections.unmodifiableMap(values);
  }

  static JsonNode expect(boolean fits, String type, JsonNode json) {
    if (!fits) {
      throw InvalidPayloadException.expected(type, json);
    }
    return json;
  }

  private static long decodeInteger(JsonNode json) {
    if (json.isInt() || json.isLong()) {
      return json.longValue();
    }
    try {
      return exact(expect(json.isNumber(), "integer", json)).longValueExact();
    } catch (ArithmeticException e) {
      throw new InvalidPayloadException("expected integer, got a fraction or more than 64 bits");
    }
  }

  private static double decodeNumber(JsonNode json) {
    double value = expect(json.isNumber(), "number", json).doubleValue();
    if (!Double.isFinite(value)) {
      throw new InvalidPayloadException("expected a finite number, got " + value);
    }
    return value;
  }

  private static Instant decodeInstant(JsonNode json) {
    return instant(exact(expect(json.isNumber(), "number", json)));
  }

  private static Instant copyInstant(Instant value) {
    BigDecimal wholeSeconds = BigDecimal.valueOf(value.getEpochSecond(), -3);
    return instant(wholeSeconds.add(BigDecimal.valueOf(value.getNano(), 6)));
  }

  private static Instant instant(BigDecimal millis) {
    if (millis.compareTo(BigDecimal.valueOf(FIRST_MILLI)) < 0
        || millis.compareTo(BigDecimal.valueOf(LAST_MILLI + 1)) >= 0) {
      throw new InvalidPayloadException("expected an instant in the years 1 to 9999");
    }
    // Rounding a number such as 1e-999999999 would take minutes.
    if (millis.precision() <= millis.scale()) {
      return Instant.ofEpochMilli(Math.min(millis.signum(), 0));
    }
    return Instant.ofEpochMilli(millis.setScale(0, RoundingMode.FLOOR).longValue());
  }

  private static BigDecimal exact(JsonNode number) {
    boolean binary = number.isDouble() || number.isFloat();
    return binary ? new BigDecimal(decodeNumber(number)) : number.decimalValue();
  }
}
