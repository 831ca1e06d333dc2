// Shrinks the output of the user's `!cmd` on its way to the model.
//
// This edits the request instead of answering `user_bash`. The first extension to answer that event takes the
// command over, which would bypass permission and sandbox extensions and the user's choice of shell.

import type { ContextEvent, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Tare } from "./tare.ts";

type Message = ContextEvent["messages"][number];
type UserCommand = Extract<Message, { role: "bashExecution" }>;

/** Edits `messages`, which is Pi's copy for one request. */
export async function shrinkUserCommands(tare: Tare, messages: Message[], context: ExtensionContext): Promise<void> {
  const lastReply = messages.findLastIndex((message) => message.role === "assistant");
  const earlierViews = tare.keptViews(context);
  for (const [index, message] of messages.entries()) {
    // `!!cmd` is for the user's eyes only.
    if (message.role !== "bashExecution" || message.excludeFromContext) continue;
    const key = `${message.timestamp} ${message.command}`;
    // What the model has read stays as it read it: a change would cost the prompt cache.
    const isNew = index > lastReply && tare.wasEnabledAt(message.timestamp);
    const view = earlierViews.get(key) ?? (isNew ? await shrink(tare, message, key, context) : undefined);
    if (view === undefined) continue;
    message.output = view;
    if (message.fullOutputPath) message.truncated = false;
  }
}

async function shrink(
  tare: Tare,
  message: UserCommand,
  key: string,
  context: ExtensionContext,
): Promise<string | undefined> {
  const reply = await tare.shrink(context, {
    call: { id: key, tool: "bash", input: { command: message.command } },
    texts: [message.output],
    output_path: message.truncated ? message.fullOutputPath : undefined,
    exit_code: message.exitCode,
  });
  const view = reply.texts?.[0] ?? undefined;
  if (view !== undefined) tare.keep(key, view);
  return view;
}
