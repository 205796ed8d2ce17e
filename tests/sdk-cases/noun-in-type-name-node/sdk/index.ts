export interface OrderInterceptor {
  place?: (input: { basket: string }) => void;
  cancel?: (input: { reason: string }) => void;
  ship?: (input: { carrier: string }) => void;
}
export class Shop {
  protected _placeOrderHandler(input: { basket: string }) {}
  protected _cancelOrderHandler(input: { reason: string }) {}
}
