/** Operations on untyped JSON. */
final class HookJson {
  static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** Well within the stack, and within what Jackson writes by default. */
  private static final int MAX_DEPTH = 500;

  private HookJson() {}

  /**
   * Keeps numbers exact, and reads text of any size and depth: a request that could not be read
   * would never get its hook's {@code onError} output.
   */
  static final class Text {
    static final ObjectMapper MAPPER =
        JsonMapper.builder(
                JsonFactory.builder()
                    .streamReadConstraints(
                        StreamReadConstraints.builder()
                            .maxNestingDepth(Integer.MAX_VALUE)
                            .maxNameLength(Integer.MAX_VALUE)
                            .maxNumberLength(Integer.MAX_VALUE)
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    // Its table of names refuses an object with many equal hashes.
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
                    .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private Text() {}
  }

  /** Parses a value that the schema spells out. */
  static JsonNode constant(String text) {
    try {
      return Text.MAPPER.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The node that Jackson would parse, so that equal integers are equal nodes. */
  static JsonNode integer(long value) {
    return value == (int) value ? NODES.numberNode((int) value) : NODES.numberNode(value);
  }

  /** Whether a number is neither NaN nor an infinity, which JSON cannot spell. */
  static boolean isFinite(JsonNode number) {
    return !(number.isDouble() || number.isFloat()) || Double.isFinite(number.doubleValue());
  }

  /** Gives {@code json}, unless it is nested too deeply. */
  static JsonNode checkDepth(JsonNode json) {
    checkDepth(json, MAX_DEPTH);
    return json;
  }

  private static void checkDepth(JsonNode json, int levelsLeft) {
    if (levelsLeft == 0) {
      throw new InvalidPayloadException("nested more than " + MAX_DEPTH + " levels deep");
    }
    for (JsonNode child : json) {
      if (child instanceof ContainerNode) {
        checkDepth(child, levelsLeft - 1);
      }
    }
  }

  /** A copy whose objects and arrays refuse to be changed. */
  static JsonNode freeze(JsonNode json) {
    return switch (json.getNodeType()) {
      case STRING, BOOLEAN, NULL -> json;
      case NUMBER -> {
        if (!isFinite(json)) {
          throw new InvalidPayloadException("expected a finite number, got " + json.asText());
        }
        yield json.isLong() ? integer(json.longValue()) : json;
      }
      case OBJECT -> new ObjectNode(NODES, HookCodec.ANY.decodeProperties(json));
      case ARRAY -> new ArrayNode(NODES, HookCodec.ANY.decodeItems(json));
      case BINARY -> NODES.textNode(json.asText());
      default -> throw InvalidPayloadException.expected("a JSON value", json);
    };
  }
}
