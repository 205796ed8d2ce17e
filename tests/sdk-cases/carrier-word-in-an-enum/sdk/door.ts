export enum DoorEvents {
  Opened = "opened",
  Closed = "closed",
  Locked = "locked",
  PictureData = "pictureData",
}

export declare function on(event: DoorEvents, handler: (body: string) => void): void;
