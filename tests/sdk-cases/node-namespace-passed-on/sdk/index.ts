import * as doors from "./doors.js";
import * as moves from "./moves.js";

export interface Hooks {
  onOpened?: (input: doors.OpenedInput) => void;
  onClosed?: (input: doors.ClosedInput) => void;
  onMoved?: (input: moves.MovedInput) => void;
}

export { doors };
