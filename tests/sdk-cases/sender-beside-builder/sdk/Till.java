public interface Till {
  void placeOrder(String basket);
  void cancelOrder(String reason);
  void shipOrder(String carrier);
  void refundOrder(int amount);
}
