export enum HouseEvent {
  DoorOpened = "doorOpened",
  DoorClosed = "doorClosed",
  DoorLocked = "doorLocked",
  BellRung = "bellRung",
  LampLit = "lampLit",
  LampDimmed = "lampDimmed",
}

export enum SensorEvent {
  DoorOpened = "doorOpened",
  BellRung = "bellRung",
  BatteryLow = "batteryLow",
}

export interface HouseCallbacks {
  doorOpened: () => void;
  doorClosed: () => void;
  doorLocked: () => void;
  bellRung: () => void;
  lampLit: () => void;
  lampDimmed: () => void;
}

export function relay(event: SensorEvent, house: HouseCallbacks) {
  switch (event) {
    case SensorEvent.DoorOpened:
      return house.doorOpened();
    case SensorEvent.BellRung:
      return house.bellRung();
    case SensorEvent.BatteryLow:
      return beep();
  }
}
