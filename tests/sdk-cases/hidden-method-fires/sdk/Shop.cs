public record Placed(string Basket);
public record Cancelled(string Reason);
public record Shipped(string Carrier);
public class Shop {
    public IList<Action<Placed>> PlaceOrderHandlers { get; }
    public IList<Action<Cancelled>> CancelOrderHandlers { get; }
    public IList<Action<Shipped>> ShipOrderHandlers { get; }
    internal void OnPlaceOrder(Action<Placed> last) => Run(PlaceOrderHandlers, last);
    internal void OnCancelOrder(Action<Cancelled> last) => Run(CancelOrderHandlers, last);
}
