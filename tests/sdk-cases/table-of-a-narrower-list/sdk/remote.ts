export interface RemoteCallbacks {
  opened: (room: string) => void;
  closed: (room: string) => void;
  joined: (room: string) => void;
  left: (room: string) => void;
}

export function deliver(kind: string, room: string, to: RemoteCallbacks) {
  switch (kind) {
    case "opened":
      return to.opened(room);
    case "closed":
      return to.closed(room);
    case "joined":
      return to.joined(room);
    case "left":
      return to.left(room);
  }
}
