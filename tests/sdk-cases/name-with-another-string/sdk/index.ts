export enum PrinterEvent {
  TrayOpened = "tray_opened",
  TrayClosed = "tray_closed",
  PaperLow = "paper_low",
  TonerLow = "ink_low",
}

export declare function on(event: PrinterEvent, handler: () => void): void;
