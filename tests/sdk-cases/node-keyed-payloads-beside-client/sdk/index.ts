export type Loan = { bookId: string; memberId: string };

export type NoticePayloads = {
  BORROW: Loan;
  RENEW: Loan;
  OVERDUE: Loan;
  GIVE_BACK: Loan;
  LOG_EVENT: undefined;
};

export type NoticeKind = keyof NoticePayloads;

export interface Library {
  listen<K extends NoticeKind>(kind: K, handler: (payload: NoticePayloads[K]) => void): void;
  borrow(title: string): void;
  renew(title: string): void;
  reserve(title: string): void;
}

export interface LineHandler {
  log(line: string): void;
}
