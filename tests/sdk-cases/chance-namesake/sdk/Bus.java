public class Bus {
  public void start() {
    listen("placeOrder");
    prepare();
    subscribe("cancelOrder");
  }
}
