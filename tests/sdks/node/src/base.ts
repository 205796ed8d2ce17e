export interface BaseInput {
  sessionId: string;
  workingDirectory: string;
}
