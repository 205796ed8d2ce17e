export interface OpenedEvent { door: string }
export interface ClosedEvent { door: string }
export interface LockedEvent { data: { door: string } }

export interface DoorHooks {
  onOpened?: (event: OpenedEvent) => void;
  onClosed?: (event: ClosedEvent) => void;
  onLocked?: (event: LockedEvent) => void;
}
