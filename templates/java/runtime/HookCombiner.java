/**
 * Makes one output of the outputs of several handlers.
 *
 * <p>A rule is for one place in an output, and by default the first value wins. Its keys:
 *
 * <ul>
 *   <li>{@code strongest}: values, or the values of a union's {@code tag}, the strongest first
 *   <li>{@code join}: the separator between texts
 *   <li>{@code nested}: the type by whose rules objects are combined property by property
 *   <li>{@code follows}: only the outputs that gave the winning value of this sibling count
 * </ul>
 */
final class HookCombiner {
  private static final JsonNode TABLE = HookJson.constant(HookRules.TEXT);

  private HookCombiner() {}

  static JsonNode combine(String hookType, List<JsonNode> outputs) {
    return merge(TABLE.path("hooks").path(hookType), outputs);
  }

  private static JsonNode merge(JsonNode rule, List<JsonNode> values) {
    List<String> texts =
        values.stream().filter(JsonNode::isTextual).map(JsonNode::textValue).toList();
    if (rule.has("join") && !texts.isEmpty()) {
      return HookJson.NODES.textNode(String.join(rule.get("join").textValue(), texts));
    }
    List<JsonNode> objects = values.stream().filter(JsonNode::isObject).toList();
    if (rule.has("nested") && !objects.isEmpty()) {
      return mergeObjects(TABLE.path("objects").path(rule.get("nested").textValue()), objects);
    }
    return rule.has("strongest") ? strongest(rule, values).orElse(values.get(0)) : values.get(0);
  }

  private static JsonNode mergeObjects(JsonNode rules, List<JsonNode> objects) {
    ObjectNode merged = HookJson.NODES.objectNode();
    for (JsonNode object : objects) {
      for (Map.Entry<String, JsonNode> property : object.properties()) {
        String key = property.getKey();
        List<JsonNode> values = valuesOf(sources(rules, key, objects), key);
        if (!merged.has(key) && !values.isEmpty()) {
          merged.set(key, merge(rules.path(key), values));
        }
      }
    }
    return merged;
  }

  /** The objects that the property {@code key} may come from. */
  private static List<JsonNode> sources(JsonNode rules, String key, List<JsonNode> objects) {
    String leader = rules.path(key).path("follows").textValue();
    if (leader == null) {
      return objects;
    }
    JsonNode rule = rules.path(leader);
    List<JsonNode> pool = sources(rules, leader, objects);
    Optional<String> winner =
        strongest(rule, valuesOf(pool, leader)).flatMap(value -> label(rule, value));
    return pool.stream().filter(it -> label(rule, it.path(leader)).equals(winner)).toList();
  }

  private static List<JsonNode> valuesOf(List<JsonNode> objects, String key) {
    return objects.stream().map(object -> object.get(key)).filter(Objects::nonNull).toList();
  }

  /** The first of the strongest values. One that is not listed is weakest, and null never wins. */
  private static Optional<JsonNode> strongest(JsonNode rule, List<JsonNode> values) {
    for (JsonNode listed : rule.path("strongest")) {
      for (JsonNode value : values) {
        if (label(rule, value).equals(Optional.of(listed.textValue()))) {
          return Optional.of(value);
        }
      }
    }
    return values.stream().filter(value -> label(rule, value).isPresent()).findFirst();
  }

  private static Optional<String> label(JsonNode rule, JsonNode value) {
    JsonNode scalar = rule.has("tag") ? value.path(rule.get("tag").textValue()) : value;
    boolean hasLabel = scalar.isValueNode() && !scalar.isNull();
    return hasLabel ? Optional.of(scalar.asText()) : Optional.empty();
  }
}
