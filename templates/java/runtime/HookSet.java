/**
 * One set of handlers while it is being registered, and the sets that it includes.
 *
 * @param <C> the context that the handlers get
 */
final class HookSet<C> {
  private final Map<String, HookRoute<?, ?, C>> routes = new HashMap<>();
  private final Map<String, Duration> schemaTimeouts = new HashMap<>();
  private final Map<String, Duration> timeouts = new HashMap<>();
  private final List<HookSet<C>> included = new ArrayList<>();

  void put(HookRoute<?, ?, C> route) {
    if (routes.put(route.hookType(), route) != null) {
      System.getLogger(HookDispatcher.class.getName())
          .log(
              Logger.Level.WARNING,
              "A second "
                  + route.hookType()
                  + " handler replaces the first. To run both, register it on another builder and"
                  + " join the two with include().");
    }
  }

  void setSchemaTimeout(String hookType, Duration limit) {
    schemaTimeouts.put(hookType, limit);
  }

  /** With {@code null}, there is no limit. */
  void setTimeout(String hookType, Duration limit) {
    if (limit != null && (limit.isNegative() || limit.isZero())) {
      throw new IllegalArgumentException("a timeout must be positive, or null for none");
    }
    timeouts.put(hookType, limit);
  }

  void include(HookSet<C> other) {
    included.add(other);
  }

  /** The handlers of each hook, in the order that they run. */
  Map<String, List<HookRoute<?, ?, C>>> byHook() {
    Map<String, List<HookRoute<?, ?, C>>> all = new HashMap<>();
    collect(all, new HashSet<>(), schemaTimeouts);
    return all;
  }

  /** {@code outer} has the timeouts that hold where this set has none. */
  private void collect(
      Map<String, List<HookRoute<?, ?, C>>> all,
      Set<HookSet<C>> seen,
      Map<String, Duration> outer) {
    if (!seen.add(this)) {
      return;
    }
    for (HookRoute<?, ?, C> route : routes.values()) {
      Duration limit = timeouts.getOrDefault(route.hookType(), outer.get(route.hookType()));
      all.computeIfAbsent(route.hookType(), hookType -> new ArrayList<>())
          .add(route.withTimeout(limit));
    }
    // Lifting the limit of this set's own handler must not lift that of an included guard.
    Map<String, Duration> inherited = new HashMap<>(timeouts);
    inherited.values().removeIf(Objects::isNull);
    outer.forEach(inherited::putIfAbsent);
    for (HookSet<C> other : included) {
      other.collect(all, seen, inherited);
    }
  }
}
