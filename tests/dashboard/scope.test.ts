// The chosen project and period, and the connection to the server.

import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, open, someUse } from "./page.ts";
import { fixture } from "./sandbox.ts";

test("projects with one folder name are told apart, and a reload keeps the project and the period", async (t) => {
  const { page } = await open(t, (sandbox) => {
    sandbox.filter(fixture("cargo/clippy"), { project: "work/site" });
    for (const _ of [1, 2]) sandbox.filter(fixture("pytest/passing"), { project: "play/site" });
  });
  await choose(page, "Project");
  await page.getByRole("rowheader", { name: "work/site" }).waitFor();
  assert.match(await page.locator(".run .facts").first().innerText(), / play\/site /);

  await page.getByRole("combobox").selectOption("play/site");
  await choose(page, "7 days");
  await page.reload();
  await page.getByText("over 2 commands").waitFor();
  assert.equal(await page.locator("#chart .column").count(), 7);
  assert.equal(await page.locator("#project :checked").innerText(), "play/site");
});

test("the wiring is that of the chosen project, and not of the folder that the dashboard started in", async (t) => {
  const { page } = await open(t, (sandbox) => {
    sandbox.folder("home/.claude");
    sandbox.tare(["init", "--claude-md", "--yes"]);
    sandbox.filter(fixture("cargo/clippy"));
  });
  const claude = page.locator("#agents li", { hasText: "Claude Code" });
  assert.equal(await claude.locator(".state").innerText(), "Not wired");
  await page.getByRole("combobox").selectOption("app");
  await claude.getByText("Wired", { exact: true }).waitFor();
});

test("a suspended server and a restarted one are each named, in an alert that stays in view", async (t) => {
  const { page, sandbox, link } = await open(t, someUse, { viewport: { width: 1400, height: 500 } });
  await page.locator("#gateway").scrollIntoViewIfNeeded();
  sandbox.signalServers("SIGSTOP");
  const alert = page.getByText("The dashboard does not answer");
  const top = (await alert.boundingBox())?.y ?? -1;
  assert.ok(top >= 0 && top < 100, `${top}`);
  assert.equal(await page.locator("#connection").innerText(), "Not connected");
  sandbox.signalServers("SIGCONT");
  await alert.waitFor({ state: "detached" });

  await sandbox.stopServers();
  await sandbox.serve("dashboard", "--port", link.port);
  await page.getByText("The dashboard was restarted").waitFor();
});
