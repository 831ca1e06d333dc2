// Written by `tare init`. Shrinks tool results after they have run, so permission rules are untouched.

import { ask } from "../tare/client.ts";
import { type Block, type Turn, textsOf, withTexts } from "../tare/protocol.ts";

interface Call {
  tool: string;
  sessionID: string;
  callID: string;
}

interface Result {
  output?: string;
  /** An MCP tool's result has this in place of `output`. */
  content?: Block[];
  metadata?: { exit?: number | null; truncated?: boolean; outputPath?: string };
}

interface Message {
  info: { sessionID: string; error?: unknown };
  parts: {
    callID?: string;
    tool?: string;
    state?: { input: unknown; output?: string; time?: { compacted?: number } };
  }[];
}

interface Hooks {
  event: (input: { event: { type: string; properties: { sessionID?: string } } }) => Promise<void>;
  "experimental.chat.messages.transform": (input: unknown, request: { messages: Message[] }) => Promise<void>;
  "tool.execute.before": (call: Call, details: { args: unknown }) => Promise<void>;
  "tool.execute.after": (call: Call & { args: unknown }, result: Result | undefined) => Promise<void>;
}

/** The agent's own remarks after a command's output, such as that it timed out. */
const REMARKS = /\n*<(\w+)_metadata>\n[^<]*<\/\1_metadata>\s*$/;

/** For each busy session: its latest request, which other plugins may still edit, and the calls made since. */
const sessions = new Map<string, { messages: Message[]; calls: Turn[] }>();

export const Tare = async ({ directory }: { directory: string }): Promise<Hooks> => ({
  event: async ({ event }) => {
    if (event.type === "session.idle") sessions.delete(event.properties.sessionID ?? "");
  },

  "experimental.chat.messages.transform": async (_, { messages }) => {
    const session = messages.at(-1)?.info.sessionID;
    if (session) sessions.set(session, { messages, calls: [] });
  },

  "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
    sessions.get(sessionID)?.calls.push({ id: callID, tool, input: args });
  },

  "tool.execute.after": async ({ tool, sessionID, callID, args }, result) => {
    const call = { id: callID, tool, input: args };
    const request = { ask: "result", call, history: historyOf(sessionID), session: sessionID, cwd: directory } as const;
    if (Array.isArray(result?.content)) {
      result.content = withTexts(result.content, await ask({ ...request, texts: textsOf(result.content) }));
    }
    if (typeof result?.output !== "string") return;

    const { exit, truncated, outputPath } = result.metadata ?? {};
    const remarks = result.output.match(REMARKS)?.[0] ?? "";
    const texts = [result.output.slice(0, result.output.length - remarks.length)];
    const reply = await ask({ ...request, texts, exit_code: exit, output_path: truncated ? outputPath : undefined });
    const view = reply.texts?.[0];
    // The model is not told the status otherwise, and a view should not be read as a success.
    if (typeof view === "string") result.output = view + remarks + (exit ? `\n[exit code ${exit}]` : "");
  },
});

function historyOf(session: string): Turn[] | undefined {
  const known = sessions.get(session);
  const turns = known?.messages.flatMap(({ info, parts }) =>
    parts.flatMap(({ callID, tool, state }) => {
      // The model no longer has a result that was pruned, and may not have those of a turn that failed.
      const texts = info.error || state?.time?.compacted ? [] : textsOf(state?.output);
      return callID && tool ? [{ id: callID, tool, input: state?.input, texts }] : [];
    }),
  );
  return known && turns?.concat(known.calls.map((call) => ({ ...call, texts: [] })));
}
