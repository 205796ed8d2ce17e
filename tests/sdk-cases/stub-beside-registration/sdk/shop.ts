export type OrderHandler = (orderId: string) => void;

export class Shop {
  private handlers = new Map<string, OrderHandler>();

  onPlace(handler: OrderHandler): void {
    this.handlers.set("place", handler);
  }

  onPay(handler: OrderHandler): void {
    this.handlers.set("pay", handler);
  }

  onCancel(handler: OrderHandler): void {
    this.handlers.set("cancel", handler);
  }

  onClose(handler: OrderHandler): void {
    this.handlers.set("close", handler);
  }

  protected onQuote(orderId: string): Promise<number> {
    return Promise.reject(new ShopError(Status.NOT_IMPLEMENTED));
  }

  protected onRefund(orderId: string): void {
    throw new ShopError(Status.NOT_IMPLEMENTED);
  }

  protected onShip(orderId: string): void {
    this.log.write(orderId);
  }
}
