// tare for Pi. It edits results only: no command is changed, delayed or refused, so permission extensions see
// what the model asked for. Pi's package is imported for its types alone, as its name differs between versions.

import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerCommand } from "./command.ts";
import { showCost, showFooter } from "./footer.ts";
import { keepIfIgnored, replaceFailures } from "./old-failures.ts";
import { addToSystemPrompt, instructionsFor } from "./system-prompt.ts";
import { Tare } from "./tare.ts";
import { shrinkToolResult } from "./tool-result.ts";
import { shrinkUserCommands } from "./user-commands.ts";

export default function (pi: ExtensionAPI): void {
  const tare = new Tare(pi);
  // With two copies loaded, by `pi install` and by `tare init`, the one that gets `/tare` does the work.
  let inCharge = false;
  // Once given, they stay: earlier notes still need them, and a change would cost the prompt cache.
  let instructions: string | undefined;

  // Other extensions' commands are known only once all have loaded.
  pi.on("session_start", (_event, context) => {
    inCharge ||= registerCommand(pi, tare, "tare");
    if (!inCharge) return;
    registerCommand(pi, tare, "rtk");
    void showFooter(tare, context);
    void showCost(tare, context);
  });

  pi.on("turn_end", (_event, context) => {
    if (inCharge) void showCost(tare, context);
  });

  pi.on("before_agent_start", async (event, context) => {
    if (!inCharge) return undefined;
    if (instructions === undefined && tare.enabled) {
      const installation = await tare.binary.find();
      instructions = installation && instructionsFor(installation);
    }
    void showFooter(tare, context);
    return instructions === undefined ? undefined : addToSystemPrompt(event, instructions);
  });

  pi.on("tool_result", async (event, context) => {
    if (!inCharge || !tare.enabled) return undefined;
    const content = await shrinkToolResult(tare, event, context);
    if (content?.[0]?.type === "text") keepIfIgnored(tare, event, content[0].text);
    return content && { content };
  });

  pi.on("context", async ({ messages }, context) => {
    if (!inCharge) return;
    replaceFailures(tare, messages, context);
    await shrinkUserCommands(tare, messages, context);
    // Every result is followed by a request, so this one place keeps the figure current.
    await showFooter(tare, context);
  });
}
