export interface Movement { tray: string }
export interface FewSheets { tray: string; sheets: number }
export interface ShortRoll { tray: string; metres: number }

export interface PrinterEvents {
  trayOpened: Movement;
  trayClosed: Movement;
  paperLow: FewSheets | ShortRoll;
}
