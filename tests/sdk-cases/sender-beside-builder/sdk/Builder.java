public class Builder {
  public record Placed(String basket) {}
  public record Cancelled(String reason) {}
  public record Shipped(String carrier) {}
  public Builder placeOrderHandler(Function<Placed, Void> handler) { return this; }
  public Builder cancelOrderHandler(Function<Cancelled, Void> handler) { return this; }
  public Builder shipOrderConsumer(Consumer<Shipped> consumer) { return this; }
}
