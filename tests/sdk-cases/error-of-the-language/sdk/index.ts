export interface Opened {
  room: string;
}

export interface Closed {
  room: string;
}

export interface Hooks {
  onOpened?: (event: Opened) => void;
  onClosed?: (event: Closed) => void;
  onError?: (error: Error) => void;
}
