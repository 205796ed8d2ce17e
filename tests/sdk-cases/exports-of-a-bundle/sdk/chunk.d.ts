interface DoorOpenedEvent {
  room: string;
}
interface DoorClosedEvent {
  room: string;
}
interface LampLitEvent {
  room: string;
}
interface BellRungEvent {
  room: string;
}
interface Hooks {
  onDoorOpened?: (event: DoorOpenedEvent) => void;
  onDoorClosed?: (event: DoorClosedEvent) => void;
  onLampLit?: (event: LampLitEvent) => void;
  onBellRung?: (event: BellRungEvent) => void;
}

export type { DoorOpenedEvent as a, DoorClosedEvent as b, LampLitEvent as c, Hooks as h };
