export type HookName = "opened" | "closed" | "moved";

export type HookOutput = {
  opened: OpenedHookOutput;
  closed: ClosedHookOutput;
  moved: MovedHookOutput;
};

export type OpenedHookOutput = { greeting?: string };
export type ClosedHookOutput = { farewell?: string };
export type MovedHookOutput = { allow?: boolean };
