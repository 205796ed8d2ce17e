/** A value does not fit its type. The message names its path, by wire names. */
public final class InvalidPayloadException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  /** Steps such as {@code .key} and {@code [0]}; empty for the value itself. */
  private final String path;

  /** What is wrong at that path. */
  private final String problem;

  InvalidPayloadException(String problem) {
    this("", problem);
  }

  private InvalidPayloadException(String path, String problem) {
    super(path.isEmpty() ? problem : path.substring(path.startsWith(".") ? 1 : 0) + ": " + problem);
    this.path = path;
    this.problem = problem;
  }

  static InvalidPayloadException missing(String key) {
    return new InvalidPayloadException("missing required property").under(key);
  }

  static InvalidPayloadException expected(String type, JsonNode found) {
    String foundType =
        found.isMissingNode() ? "nothing" : found.getNodeType().name().toLowerCase(Locale.ROOT);
    return new InvalidPayloadException("expected " + type + ", got " + foundType);
  }

  /** The same problem, seen from the object that holds the value. */
  InvalidPayloadException under(String key) {
    return new InvalidPayloadException("." + key + path, problem);
  }

  /** The same problem, seen from the array that holds the value. */
  InvalidPayloadException under(int index) {
    return new InvalidPayloadException("[" + index + "]" + path, problem);
  }
}
