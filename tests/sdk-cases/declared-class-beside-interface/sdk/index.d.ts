export declare class HttpHandler {
  doorOpened(room: string): void;
  doorClosed(room: string): void;
  lampLit(room: string): void;
  bellRung(room: string): void;
  fanStarted(room: string): void;
}

export interface HouseHandler {
  doorOpened(room: string): void;
  doorClosed(room: string): void;
  lampLit(room: string): void;
  bellRung(room: string): void;
}
