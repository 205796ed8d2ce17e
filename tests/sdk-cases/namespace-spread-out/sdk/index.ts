import type { NoticeHandler0 } from "wire";

export interface Connection {
  onStop(handler: NoticeHandler0): void;
  onJammed(handler: (tray: string) => void): void;
  onPaperLow(handler: (tray: string) => void): void;
  onCoverOpened(handler: (cover: string) => void): void;
  onInkLow(handler: (colour: string) => void): void;
  onWarmedUp(handler: () => void): void;
  onSelfTestRequest(handler: () => void): void;
}

export interface Queue {
  jobDone: { watch(handler: () => void): void };
  jobHeld: { watch(handler: () => void): void };
  jobLost: { watch(handler: () => void): void };
}
