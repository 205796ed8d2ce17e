export interface PrintResponse { success: boolean }
export interface PrintArguments { label: string }
export interface FeedResponse { success: boolean }
export interface FeedArguments { lines: string }
export interface CutResponse { success: boolean }
export interface CutArguments { angle: string }

export interface PrinterHandlers {
  onPrint(response: PrintResponse, args: PrintArguments): void;
  onFeed(response: FeedResponse, args: FeedArguments): void;
  onCut(response: CutResponse, args: CutArguments): void;
}
