export interface TrayOpenedEvent {
  type: "tray_opened";
  tray: string;
}

export interface TrayClosedEvent {
  type: "tray_closed";
  tray: string;
}

export interface PaperLowEvent {
  type: "paper_low";
  tray: string;
}

export interface TonerLowEvent {
  type: "ink_low";
  tray: string;
}

export type PrinterEvent = TrayOpenedEvent | TrayClosedEvent | PaperLowEvent | TonerLowEvent;
