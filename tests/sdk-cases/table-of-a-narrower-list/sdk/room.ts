export interface RoomCallbacks {
  opened: (room: string) => void;
  closed: (room: string) => void;
  joined: (room: string) => void;
  left: (room: string) => void;
  renamed: (room: string) => void;
  muted: (room: string) => void;
  pinned: (room: string) => void;
  archived: (room: string) => void;
}
