export interface OpenedEvent {
  roomId: string;
}

export interface ClosedEvent {
  roomId: string;
}

export interface JoinedEvent {
  roomId: string;
}

export interface LeftEvent {
  roomId: string;
}

export interface RenamedEvent {
  roomId: string;
}

export interface MutedEvent {
  roomId: string;
}

export interface PinnedEvent {
  roomId: string;
}

export interface ArchivedEvent {
  roomId: string;
}

export interface RoomCallbacks {
  opened: (event: OpenedEvent) => void;
  closed: (event: ClosedEvent) => void;
  joined: (event: JoinedEvent) => void;
  left: (event: LeftEvent) => void;
  renamed: (event: RenamedEvent) => void;
  muted: (event: MutedEvent) => void;
  pinned: (event: PinnedEvent) => void;
  archived: (event: ArchivedEvent) => void;
}
