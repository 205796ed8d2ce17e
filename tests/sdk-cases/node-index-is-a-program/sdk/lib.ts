export interface OpenedInput {
  room: string;
}

export interface ClosedInput {
  room: string;
}

export interface Hooks {
  onOpened?: (input: OpenedInput) => void;
  onClosed?: (input: ClosedInput) => void;
}

export declare function run(hooks: Hooks): void;
