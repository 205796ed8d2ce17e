export interface TrayOpened { tray: string }
export interface TrayClosed { tray: string }
export interface PaperLow { sheets: string }
export interface InkLow { colour: string }
export interface CoverLifted { angle: string }
export interface PowerLost { seconds: string }

export type PrinterEvent =
  | { type: "trayOpened"; payload: TrayOpened }
  | { type: "trayClosed"; payload: TrayClosed }
  | { type: "paperLow"; payload: PaperLow }
  | { type: "inkLow"; payload: InkLow };
