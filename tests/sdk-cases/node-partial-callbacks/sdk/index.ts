export enum DoorEvent {
  Opened = "opened",
  Closed = "closed",
  Moved = "moved",
  Locked = "locked",
}

export type Place = { room: string };

export type DoorCallbacks = Partial<{
  onOpened: (place: Place) => void;
  onClosed: (place: Place) => void;
  onMoved: (place: Place) => void;
}>;
