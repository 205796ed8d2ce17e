export type Call<P> = { params: P; signal: AbortSignal };
export type Handler<P> = (call: Call<P>) => void;
export type Purchase = { basket: string };
export type Withdrawal = { reason: string };
export type Shipment = { weight: number };
export type Handlers = {
  placeOrder: Handler<Purchase>;
  cancelOrder: Handler<Withdrawal>;
  shipOrder: Handler<Shipment>;
};
