export interface Hooks {
  placeOrder(basket: string): void;
  cancelOrder(reason: string): void;
  shipOrder(input: import("post").Parcel<string>): void;
}
export declare const abilities: import("shapes").Shape<{
  placeOrder: import("shapes").Maybe<import("shapes").Flag>;
  cancelOrder: import("shapes").Maybe<import("shapes").Flag>;
}>;
