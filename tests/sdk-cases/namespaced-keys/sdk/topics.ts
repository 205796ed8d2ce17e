export const TOPICS = {
  till_place_order: "t1",
  desk_order_cancel: "t2",
  order_ship: "t3",
  order_pay: "t4",
  before_order_refund: "t5",
} as const;
