final class Kinds {
    static final String VISITOR = "bell.rung";
}
