export interface JobQueuedInput { id: string }
export interface JobPrintedInput { job_id: string }

export interface Hooks {
  onJobQueued?: (input: JobQueuedInput) => void;
  onJobPrinted?: (input: JobPrintedInput) => void;
}

export function answerHook(hooks: Hooks, request: any) {
  switch (request.method) {
    case "jobQueued":
      hooks.onJobQueued?.(request.params);
      break;
    case "jobPrinted":
      hooks.onJobPrinted?.(request.params);
      break;
  }
  return { jsonrpc: "2.0", id: request.id, result: { job_id: request.params.id } };
}
