/** Converts any JSON, such as a tool's arguments, to and from types of your own. */
public final class HookJson {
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

  /** Loaded only by programs that convert their own types. */
  private static final class Binding {
    static final ObjectMapper MAPPER =
        JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .annotationIntrospector(new RequiredByDefault())
            // Jackson would write a path as a URI, and resolve it against the host's folder.
            .addModule(
                new SimpleModule()
                    .addSerializer(File.class, new Embedded())
                    .addSerializer(Path.class, new Embedded())
                    .addDeserializer(File.class, new StdDelegatingDeserializer<>(new AsFile()))
                    .addDeserializer(Path.class, new StdDelegatingDeserializer<>(new AsPath())))
            .build();

    private Binding() {}
  }

  /** Leaves a path in the tree as the object that it is, for {@code spellPaths}. */
  private static final class Embedded extends JsonSerializer<Object> {
    @Override
    public void serialize(Object path, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeEmbeddedObject(path);
    }
  }

  /** Jackson would read an empty text as {@code null}. */
  private static final class AsFile extends StdConverter<String, File> {
    @Override
    public File convert(String text) {
      return new File(text);
    }
  }

  /** Jackson would take a path that has a colon for a URI. */
  private static final class AsPath extends StdConverter<String, Path> {
    @Override
    public Path convert(String text) {
      return Path.of(text);
    }
  }

  /** Otherwise a guard whose name for an argument is not the tool's would read {@code null}. */
  private static final class RequiredByDefault extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    @Override
    public Boolean hasRequiredMarker(AnnotatedMember member) {
      if (Boolean.TRUE.equals(hasAnySetter(member))) {
        return false;
      }
      Nulls nulls = findSetterInfo(member).getValueNulls();
      return nulls == Nulls.DEFAULT
          || nulls == Nulls.FAIL
          || Boolean.TRUE.equals(super.hasRequiredMarker(member));
    }
  }

  /**
   * Reads JSON as a type of your own, by Jackson's rules. Other properties are passed over. Each
   * component of a record must be present, unless it has {@code @JsonSetter(nulls = Nulls.SET)}.
   *
   * @param <T> your type, such as a record
   * @param json the value to read
   * @param type the class of your type
   * @return the value
   * @throws IllegalArgumentException if the value is missing or null, or does not fit the type
   */
  public static <T> T readAs(JsonNode json, Class<T> type) {
    HookCodec.expect(!json.isNull() && !json.isMissingNode(), "a value", json);
    return Binding.MAPPER.convertValue(json, type);
  }

  /**
   * Reads an optional property as a type of your own.
   *
   * @param <T> your type, such as a record
   * @param json the property to read
   * @param type the class of your type
   * @return the value
   * @throws IllegalArgumentException if the property is absent or null, or does not fit the type
   */
  public static <T> T readAs(Optional<JsonNode> json, Class<T> type) {
    return readAs(json.orElse(NODES.nullNode()), type);
  }

  /**
   * Makes the object to send in place of {@code original}. Properties that {@code changed} lacks are
   * kept, and those that it changes to {@code null} are removed.
   *
   * @param original the JSON that arrived
   * @param changed a value that Jackson writes as an object
   * @return the properties of {@code original}, with those of {@code changed} over them
   * @throws IllegalArgumentException if {@code changed} is not written as an object
   */
  public static ObjectNode overlay(JsonNode original, Object changed) {
    JsonNode changes = spellPaths(Binding.MAPPER.valueToTree(changed), original);
    HookCodec.expect(changes.isObject(), "object", changes);
    ObjectNode merged = NODES.objectNode().setAll(toMap(original));
    for (Map.Entry<String, JsonNode> change : changes.properties()) {
      if (!change.getValue().isNull()) {
        merged.set(change.getKey(), change.getValue());
      } else if (!merged.path(change.getKey()).isNull()) {
        merged.remove(change.getKey());
      }
    }
    return merged;
  }

  /**
   * Makes the object to send in place of an optional property.
   *
   * @param original the property that arrived; if it is absent, there is nothing to keep
   * @param changed a value that Jackson writes as an object
   * @return the properties of {@code original}, with those of {@code changed} over them
   * @throws IllegalArgumentException if {@code changed} is not written as an object
   */
  public static ObjectNode overlay(Optional<JsonNode> original, Object changed) {
    return overlay(original.orElse(NODES.nullNode()), changed);
  }

  /**
   * Lists an object's properties, for an output property that the schema declares as a map.
   *
   * @param json an object; any other value has no properties
   * @return a new map
   */
  public static Map<String, JsonNode> toMap(JsonNode json) {
    Map<String, JsonNode> properties = new LinkedHashMap<>();
    json.properties().forEach(property -> properties.put(property.getKey(), property.getValue()));
    return properties;
  }

  /**
   * Makes an object of an input property that the schema declares as a map.
   *
   * @param properties the object's properties
   * @return a new object, to pass to {@code readAs} or {@code overlay}
   */
  public static JsonNode fromMap(Map<String, JsonNode> properties) {
    return NODES.objectNode().setAll(properties);
  }

  /**
   * Turns the paths in {@code changed} into text. One that equals the original in its place keeps
   * that spelling: Java drops the slash of {@code "src/"}, which has a meaning to some tools.
   */
  private static JsonNode spellPaths(JsonNode changed, JsonNode original) {
    if (changed instanceof ObjectNode object) {
      for (Map.Entry<String, JsonNode> property : object.properties()) {
        property.setValue(spellPaths(property.getValue(), original.path(property.getKey())));
      }
    } else if (changed instanceof ArrayNode array) {
      for (int index = 0; index < array.size(); index++) {
        array.set(index, spellPaths(array.get(index), original.path(index)));
      }
    } else if (changed instanceof POJONode embedded
        && (embedded.getPojo() instanceof Path || embedded.getPojo() instanceof File)) {
      String text = embedded.getPojo().toString();
      boolean isSame = original.isTextual() && new File(original.asText()).getPath().equals(text);
      return isSame ? original : NODES.textNode(text);
    }
    return changed;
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
