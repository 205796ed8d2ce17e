export interface TrayOpened { tray: string }
export interface TrayClosed { tray: string }
export interface PaperLow { sheets: string }
export interface InkLow { colour: string }
export interface AskPinPayload { user: string }
export interface AskPaper { size: string }
export interface CoverLifted { angle: string }

export type PrinterEvent =
  | { type: "trayOpened"; payload: TrayOpened }
  | { type: "trayClosed"; payload: TrayClosed }
  | { type: "paperLow"; payload: PaperLow }
  | { type: "inkLow"; payload: InkLow };

export type PrinterRequest =
  | { type: "askPin"; payload: AskPinPayload }
  | { type: "askPaper"; payload: AskPaper };

export type Incoming = PrinterEvent | PrinterRequest;
