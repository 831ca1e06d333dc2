// Written by `tare init`. Shrinks commands' output after they have run, so approvals are untouched.

import { shrink } from "../tare/client.ts";

interface Result {
  content: { type: string; text?: string }[];
  details?: { status?: string; exitCode?: number | null };
}

interface ToolEvent {
  toolName: string;
  args: unknown;
  cwd?: string;
  result: Result;
}

interface Run {
  runId?: string;
  sessionId?: string;
}

type Middleware = (event: ToolEvent, run?: Run) => Promise<{ result: Result } | undefined>;

interface Api {
  on(hook: "model_call_started", observe: (call: Run & { contextTokenBudget?: number }) => void): void;
  registerAgentToolResultMiddleware(middleware: Middleware, options: { runtimes: string[] }): void;
}

const STATUS = /\n\n\(Command exited with code \d+\)$/;
const MAX_RUNS = 256;

/** The window of each recent run's model, in tokens. OpenClaw's cap on a result follows from it. */
const windows = new Map<string | undefined, number | undefined>();

const shrinkCommand: Middleware = async ({ toolName, args, cwd, result }, run) => {
  const block = result?.content?.length === 1 ? result.content[0] : undefined;
  // Any other status is a command still running, a time-out, or a request for approval.
  if (toolName !== "exec" || block?.text === undefined || result.details?.status !== "completed") return undefined;
  // In code mode `exec` runs a script, which has no exit code.
  if (result.details.exitCode === undefined) return undefined;
  const call = {
    tool: toolName,
    input: args,
    output: block.text.replace(STATUS, ""),
    exit_code: result.details.exitCode,
    session: run?.sessionId,
    cwd,
    context_tokens: windows.get(run?.runId),
  };
  const view = await shrink(call);
  if (view === undefined) return undefined;
  return { result: { ...result, content: [{ ...block, text: view + (block.text.match(STATUS)?.[0] ?? "") }] } };
};

export default {
  id: "tare",
  name: "tare",
  register(api: Api): void {
    api.on("model_call_started", ({ runId, contextTokenBudget }) => {
      windows.delete(runId);
      windows.set(runId, contextTokenBudget);
      if (windows.size > MAX_RUNS) windows.delete(windows.keys().next().value);
    });
    api.registerAgentToolResultMiddleware(shrinkCommand, { runtimes: ["openclaw"] });
  },
};
