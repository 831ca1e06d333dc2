// The part of Claude Code's plugin API that tare uses, as of 2.1.358. Claude Code publishes no package of types.

import type { Block } from "./protocol.ts";

export interface ContentBlock extends Block {
  id?: string;
  name?: string;
  input?: unknown;
  tool_use_id?: string;
  content?: string | Block[];
  is_error?: boolean;
}

export interface Message {
  role: string;
  content: string | ContentBlock[];
}

export interface Engine {
  clock: { sleep(ms: number): Promise<void> };
  command: { list(): Promise<{ name: string; source: string }[]> };
  tool: { list(): Promise<{ name: string }[]> };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    messages(which: { as: "api"; agentId?: string }): Promise<Message[] | { deny: string }>;
  };
  process: {
    run(argv: string[], options: { cwd: string; stdin: string; timeoutMs: number }): Promise<Exit>;
    spawn(request: { argv: string[]; cwd: string; input: string }): AsyncGenerator<unknown, unknown>;
  };
}

interface Exit {
  exitCode: number;
  stdout: string;
}

/** Each event's input and result. */
interface Events {
  "classic.PostToolUse": [{ tare_plugin?: boolean }, unknown];
  "prompt.attachment": [{ text: string; agentId?: string }, { text: string | null }];
  "session.append": [{ message: Message; agentId?: string }, unknown];
  "session.end": [unknown, unknown];
  "tool.describe": [{ tool: string }, { description: string; isDeferred?: boolean }];
  "tool.run": [{ tool_use_id: string; run_in_background?: boolean }, unknown];
  "turn.complete": [{ agentId?: string }, unknown];
}

type Hook<Name extends keyof Events> = (
  $: Engine,
  event: Events[Name][0],
  next: (event: Events[Name][0]) => Promise<Events[Name][1]>,
) => Promise<Events[Name][1]>;

export interface On {
  <Name extends keyof Events>(name: Name, hook: Hook<Name>): void;
  <Name extends keyof Events>(name: Name, matcher: Record<string, string>, hook: Hook<Name>): void;
}
