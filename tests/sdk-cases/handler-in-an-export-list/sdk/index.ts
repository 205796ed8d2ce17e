interface Transport {
  doorOpened(room: string): void;
  doorClosed(room: string): void;
  lampLit(room: string): void;
  bellRung(room: string): void;
  fanStarted(room: string): void;
}

interface HouseHandler {
  doorOpened(room: string): void;
  doorClosed(room: string): void;
  lampLit(room: string): void;
  bellRung(room: string): void;
}

export type { HouseHandler, Transport };
