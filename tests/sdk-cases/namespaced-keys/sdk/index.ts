import { TOPICS } from "./topics";
export type PlaceOrderRequest = { basket: string };
export type CancelOrderRequest = { reason: string };
export type Shipment = { carrier: string };
export type Payment = { card: string };
export type RefundOrderRequest = { amount: number };
export type Handlers = {
  [TOPICS.till_place_order]: (params: PlaceOrderRequest) => void;
  [TOPICS
    .desk_order_cancel]: (params: CancelOrderRequest) => void;
  [TOPICS.order_ship]: (params: Shipment) => void;
  [TOPICS.order_pay]: (params: Payment) => void;
  [TOPICS.before_order_refund]: (params: RefundOrderRequest) => void;
};
