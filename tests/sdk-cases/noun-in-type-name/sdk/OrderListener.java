public interface OrderListener {
  default void onPlace(String basket) {}
  default void onCancel(int order) {}
  default void onList(int page) {}
}
