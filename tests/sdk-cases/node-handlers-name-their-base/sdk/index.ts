export interface Job { title: string; pages: string }
export interface Tray { tray: string }

export interface Hook<T, R = void> {
  run(data: T): R;
}

export interface BeforePrintFilterHook extends Hook<Job, boolean> {}
export interface AfterPrintHook extends Hook<Job> {}
export interface TrayOpenedHook extends Hook<Tray> {}
export interface AfterCutPartHook extends Hook<Job> {}
