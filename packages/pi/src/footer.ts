// The footer line: whether tare is working, what it has saved in this session, and what the session costs.

import { execFile } from "node:child_process";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Tare } from "./tare.ts";

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

const TIME_LIMIT_MS = 5_000;

/** The last line of `tare statusline`, and the transcript that it is about. */
let status = { transcript: "", line: "" };

/** Never rejects, so a caller need not wait for a slow binary. */
export async function showFooter(tare: Tare, context: ExtensionContext): Promise<void> {
  try {
    if (!context.hasUI) return;
    const working = (await tare.binary.find()) !== undefined && tare.enabled;
    const { theme } = context.ui;
    const state = working ? theme.fg("success", "tare ✓") : theme.fg("error", "tare ✗");
    const saved = tare.savedTokens(context);
    const isCurrent = status.transcript === context.sessionManager.getSessionFile();
    const news = [saved > 0 && describeSaving(saved), isCurrent && status.line].filter(Boolean).join(" · ");
    context.ui.setStatus("tare", news ? `${state} ${theme.fg("dim", news)}` : state);
  } catch {
    // Pi revokes a context when its session is replaced, and the new session draws its own footer.
  }
}

/** Has the binary read the transcript, and then draws the footer. No request should wait for this. */
export async function showCost(tare: Tare, context: ExtensionContext): Promise<void> {
  try {
    const transcript = context.hasUI && context.sessionManager.getSessionFile();
    const installation = transcript && (await tare.binary.find());
    if (transcript && installation) status = { transcript, line: await statusLine(installation.path, transcript) };
  } catch {
    // The footer keeps its last figures.
  }
  await showFooter(tare, context);
}

function statusLine(binary: string, transcript: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { timeout: TIME_LIMIT_MS, killSignal: "SIGKILL" } as const;
    const child = execFile(binary, ["statusline"], options, (error, line) =>
      error ? reject(error) : resolve(line.trim()),
    );
    child.stdin?.on("error", reject).end(JSON.stringify({ transcript_path: transcript }));
  });
}

export function describeSaving(tokens: number): string {
  return `${COMPACT.format(tokens)} tokens saved`;
}
