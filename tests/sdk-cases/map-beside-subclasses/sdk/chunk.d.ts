declare namespace House {
  interface HouseEvent {
    room: string;
  }
  interface DoorOpenedEvent extends HouseEvent {
    type: "doorOpened";
  }
  interface DoorClosedEvent extends HouseEvent {
    type: "doorClosed";
  }
  interface BellRungEvent extends HouseEvent {
    type: "bellRung";
  }
  interface LampLitEvent extends HouseEvent {
    type: "lampLit";
  }
  interface EventMap {
    doorOpened: DoorOpenedEvent;
    doorClosed: DoorClosedEvent;
    bellRung: BellRungEvent;
  }
}

export { House as a };
