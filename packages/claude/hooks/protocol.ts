// Version 1 of what tare's plugins ask of the binary. All of them share this file, so it uses no API of Node's.
// Neither npm nor Claude Code follows a link, so each package has a copy, and a test keeps them equal.

const VERSION = 1;
/** How long a binary that hung or failed is left alone, so that it does not delay every call. */
export const REST_MS = 60_000;
export const TIME_LIMIT_MS = 5_000;

/** A call of a tool, with the texts of its result if the model has them. */
export interface Turn {
  id: string;
  tool: string;
  input: unknown;
  texts?: string[];
}

export interface Result {
  call: Turn;
  texts: string[];
  is_error?: boolean;
  exit_code?: number | null;
  /** A file with all of the output, where the agent has cut it. */
  output_path?: string;
  /** The calls that the model has in front of it, in order. Left out where that is not known. */
  history?: Turn[];
}

export type Question =
  | ({ ask: "result" } & Result)
  | { ask: "watch"; call: Pick<Turn, "id"> }
  | { ask: "tools"; names: string[]; is_new: boolean; has_own_skills: boolean }
  | { ask: "deferred" | "skills"; names: string[]; texts: string[] };

export type Request = Question & { session?: string; cwd?: string };

export interface Reply {
  /** For each text that was sent, the one to show in its place, or null. */
  texts?: (string | null)[];
  names?: string[];
  saved_tokens?: number;
}

/** A block of a message's content, as providers and agents spell it. */
export interface Block {
  type: string;
  text?: string;
}

export function encode(request: Request): string {
  // Half of a surrogate pair, which a cut can leave, is no valid text to the binary.
  const wellFormed = (_: string, value: unknown): unknown => (typeof value === "string" ? value.toWellFormed() : value);
  return JSON.stringify({ version: VERSION, ...request }, wellFormed);
}

/** Asks the binary. A fault gives an empty reply, which changes nothing. */
export class Client {
  private restsUntil = 0;

  get isResting(): boolean {
    return Date.now() < this.restsUntil;
  }

  /** `run` gives the binary's stdout, and rejects if it is missing, fails or passes the time limit. */
  async ask(request: Request, run: (input: string) => Promise<string>): Promise<Reply> {
    if (this.isResting) return {};
    try {
      const reply = JSON.parse((await run(encode(request))) || "{}");
      return reply.version === VERSION ? reply : {};
    } catch {
      this.restsUntil = Date.now() + REST_MS;
      return {};
    }
  }
}

export function textsOf(content: string | readonly Block[] | undefined): string[] {
  if (typeof content === "string") return [content];
  return (content ?? []).flatMap((block) => (block.type === "text" ? [block.text ?? ""] : []));
}

/** The blocks with the reply's texts in place of their own. Pictures and the like stay. */
export function withTexts<B extends Block>(blocks: readonly B[], { texts = [] }: Reply): B[] {
  let index = 0;
  return blocks.map((block) => (block.type === "text" ? { ...block, text: texts[index++] ?? block.text } : block));
}

/** Gives the latest call with this ID its result. */
export function addResult(turns: Turn[], id: string | undefined, content: Parameters<typeof textsOf>[0]): void {
  const turn = turns.findLast((turn) => turn.id === id);
  if (turn) turn.texts = textsOf(content);
}
