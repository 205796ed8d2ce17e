export enum Alarm {
  Drained = "drained",
  Jammed = "jammed",
}

type Step = () => void;

export type Extension = {
  onCycle?: (cycleId: string) => Promise<{
    beforeWash?: Step;
    afterWash?: Step;
    beforeDry?: Step;
    drained?: Step;
  }>;
};
