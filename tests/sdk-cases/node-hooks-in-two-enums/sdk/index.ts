export enum Kind {
  GREETING = "greeting",
  USAGE = "usage",
  TRAY = "tray",
}

export enum TrayEventType {
  TRAY_OPENED = "trayOpened",
  TRAY_CLOSED = "trayClosed",
  TRAY_EMPTIED = "trayEmptied",
}

export interface Greeting { model: string }
export interface Usage { pages: number }

export interface TrayEvent { kind: Kind.TRAY }
export interface TrayOpenedEvent extends TrayEvent { type: TrayEventType.TRAY_OPENED }
export interface TrayClosedEvent extends TrayEvent { type: TrayEventType.TRAY_CLOSED }
export interface TrayEmptiedEvent extends TrayEvent { type: TrayEventType.TRAY_EMPTIED }
