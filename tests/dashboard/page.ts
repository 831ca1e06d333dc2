// Opens the dashboard in Chromium, served by the real binary.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, type TestContext } from "node:test";
import axe from "axe-core";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launch } from "./browser.ts";
import { fixture, idIn, Sandbox } from "./sandbox.ts";

/** Only a hang should reach this, however busy the machine is. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 120_000);

export const browser = await launch();
after(() => browser.close());

/** Opens the page once `fill` has run. The test fails on any script error or outside request. */
export async function open(t: TestContext, fill: (sandbox: Sandbox) => unknown, options: BrowserContextOptions = {}) {
  const sandbox = new Sandbox();
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  const faults: string[] = [];
  t.after(async () => {
    await page.close();
    await sandbox.remove();
    assert.deepEqual(faults, []);
  });
  await fill(sandbox);
  const link = new URL(await sandbox.serve("dashboard"));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === link.origin || faults.push(request.url()));
  await page.goto(link.href);
  await page.getByText("Live", { exact: true }).waitFor();
  await page.locator("#welcome:visible, #savings:visible").waitFor();
  return { page, sandbox, link };
}

/** Two projects, two agents and a recall. The last command is the failing test run. */
export function someUse(sandbox: Sandbox): void {
  const python = { project: "billing", agent: "claude" } as const;
  sandbox.tare(["recall", idIn(sandbox.filter(fixture("pytest/passing"), python)) ?? "no note"], python);
  sandbox.filter(fixture("cargo/clippy"), { project: "checkout", agent: "codex" });
  sandbox.filter(fixture("cargo-test/failing"), { project: "checkout", agent: "codex" });
}

export const choose = (page: Page, name: string) => page.getByRole("radio", { name, exact: true }).check();
export const compared = (page: Page, command: string) => page.getByRole("heading", { name: command }).waitFor();
export const side = (page: Page, which: "first" | "last") =>
  page.locator(`.pair > div:${which}-child samp`).allTextContents();

export async function violations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

/** The text of the file that a button downloads. */
export async function downloaded(page: Page, name: string): Promise<string> {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name }).click();
  return readFileSync(await (await download).path(), "utf8");
}
