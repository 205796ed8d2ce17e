export type HookEvents = {
  doorOpened: [room: string];
  lightChanged: [level: number];
  doorError: [message: string];
  bellTimeout: [];
};
