// Invented sessions in Claude Code's format.

import { join } from "node:path";
import type { Sandbox } from "./sandbox.ts";

const MINUTE = 60_000;
const PROMPT_TOKENS = 20_000;
const FILE_TOKENS = 2_000;

export interface Plan {
  id: string;
  project: string;
  /** How long before each request the last one was sent. The last request is sent now. */
  pauses: number[];
}

/** Each reply reads one more file. A pause of over five minutes loses the cache. */
export function writeSession(sandbox: Sandbox, { id, project, pauses }: Plan): void {
  let time = Date.now() - pauses.reduce((sum, pause) => sum + pause * MINUTE, 0);
  const rows = pauses.flatMap((pause, turn) => {
    time += pause * MINUTE;
    const context = PROMPT_TOKENS + turn * FILE_TOKENS;
    const read = turn === 0 || pause > 5 ? 0 : context - FILE_TOKENS;
    const usage = { cache_read_input_tokens: read, cache_creation_input_tokens: context - read, output_tokens: 200 };
    const call = { type: "tool_use", id: `${turn}`, name: "Read", input: { file_path: `/src/<b>${turn}.rs` } };
    const result = { type: "tool_result", tool_use_id: `${turn - 1}`, content: "word ".repeat(FILE_TOKENS) };
    const row = { sessionId: id, cwd: join(sandbox.root, project), timestamp: new Date(time) };
    return [
      { ...row, type: "user", message: { content: [result] } },
      { ...row, type: "assistant", message: { id: id + turn, model: "claude-opus-4-6", usage, content: [call] } },
    ];
  });
  sandbox.write(`home/.claude/projects/all/${id}.jsonl`, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
}

/** A long session with three pauses, and a short one. */
export function someSessions(sandbox: Sandbox): void {
  writeSession(sandbox, { id: "long", project: "billing", pauses: [0, 1, 20, 1, 20, 1, 20, 1] });
  writeSession(sandbox, { id: "short", project: "checkout", pauses: [0, 1, 1] });
}
