export interface Hooks {
  onOrderPlace?: (basket: string) => void;
  onLabelPrinting?: (text: string) => void;
  onBoxSealing?: (tape: string) => void;
  onBoxSealed?: (tape: string) => void;
}
