export class DoorBase {
  protected onOpenSignal(door: string): void {
    this.log.write(door);
  }

  protected onCloseSignal(door: string): void {
    this.log.write(door);
  }

  protected onLockSignal(door: string): void {
    this.log.write(door);
  }

  protected onKnockSignal(door: string): void {
    this.log.write(door);
  }
}

export class Door extends DoorBase {
  onOpen(handler: (door: string) => void): void {
    this.handlers.set("open", handler);
  }

  protected onOpenSignal(door: string): void {
    this.fire("open", door);
  }

  onClose(handler: (door: string) => void): void {
    this.handlers.set("close", handler);
  }

  protected onCloseSignal(door: string): void {
    this.fire("close", door);
  }

  onLock(handler: (door: string) => void): void {
    this.handlers.set("lock", handler);
  }

  protected onLockSignal(door: string): void {
    this.fire("lock", door);
  }
}
