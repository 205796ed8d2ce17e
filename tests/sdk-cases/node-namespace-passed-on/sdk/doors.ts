export interface OpenedInput {
  room: string;
}

export interface ClosedInput {
  room: string;
}
