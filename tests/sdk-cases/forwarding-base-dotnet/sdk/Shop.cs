public interface IShop {
    Task PlaceOrderAsync(int item);
    Task ShipOrderAsync(int order);
}
public abstract class Link {
    protected Link Next { get; }
    public virtual Task<T> PlaceOrderAsync<T>(string basket) => Next.PlaceOrderAsync<T>(basket);
    public virtual async Task CancelOrderAsync(string reason) {
        await Next.CancelOrderAsync(reason).ConfigureAwait(false);
    }
    public virtual Task ShipOrderAsync(string carrier) { return Next.ShipOrderAsync(carrier); }
}
