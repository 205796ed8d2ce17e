public interface Order {
  void place(String basket);
  void cancel(String reason);
  void ship(String carrier);
  void list(int page);
}
