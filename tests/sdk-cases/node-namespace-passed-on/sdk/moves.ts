export interface MovedInput {
  room: string;
}
