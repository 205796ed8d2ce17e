export interface Hooks {
  placeOrder?: (basket: string) => void;
  payOrder?: (card: string) => void;
  cancelOrderLine?: (reason: string) => void;
  shipOrderFailure?: (carrier: string) => void;
  splitWithPayOrder?: (card: string) => void;
}
