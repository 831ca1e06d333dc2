// The savings, the comparison and the page as a whole.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { browser, choose, compared, downloaded, open, PATIENCE_MS, side, someUse, violations } from "./page.ts";
import { fixture } from "./sandbox.ts";
import { someSessions } from "./transcripts.ts";

const MARKUP = `<img src="x" onerror="document.title='run'"><script>document.title='run'</script><b>&amp;</b>`;

test("an empty ledger gets first steps, and the first command appears by itself", async (t) => {
  const { page, sandbox } = await open(t, () => {});
  assert.ok(await page.getByText("tare discover").isVisible());
  assert.ok(await page.locator("#savings").isHidden());
  assert.deepEqual(await violations(page), []);

  sandbox.filter(fixture("cargo-test/passing"));
  await compared(page, "cargo test");
  assert.ok(await page.getByText("tare discover").isHidden());
});

test("the figures are those of tare gain, by filter, project and agent", async (t) => {
  const { page, sandbox } = await open(t, someUse);
  const gain = JSON.parse(sandbox.tare(["gain", "--by=project", "--format=json"]));
  const figure = (tokens: number) => tokens.toLocaleString("en-US");
  assert.equal(await page.locator("#summary .headline strong").textContent(), figure(gain.summary.total_saved));
  assert.equal(await page.locator("#chart .column").count(), 30);
  assert.equal(await page.getByRole("row", { name: "pytest" }).locator(".often").textContent(), "100.0%");

  await choose(page, "Agent");
  await page.getByRole("rowheader", { name: "codex" }).waitFor();
  await choose(page, "7 days");
  await page.getByRole("combobox").selectOption("checkout");
  await page.getByText("over 2 commands").waitFor();
  assert.equal(await page.locator("#summary .headline strong").textContent(), figure(gain.projects[0].saved_tokens));
  assert.equal(await page.locator("#chart .column").count(), 7);
});

test("both texts are whole, and noise, reshaped and cut lines are told apart", async (t) => {
  const capture = fixture("pytest/verbose");
  // Enough passes that cutting them pays, and that the page folds them.
  const passes = Array.from({ length: 30 }, (_, index) => `tests/test_more.py::test_${index} PASSED [  1%]\n`).join("");
  capture.output = capture.output.toString().replace(/^(?=.* PASSED )/m, passes);
  let view = "";
  const { page } = await open(t, (sandbox) => {
    view = sandbox.filter(capture);
  });
  await compared(page, capture.command);
  const folds = page.getByRole("button", { name: /more lines/ });
  assert.ok((await folds.count()) > 0);
  while (await folds.count()) await folds.first().click();
  assert.equal(`${(await side(page, "first")).join("\n")}\n`, capture.output.toString());
  assert.equal(`${(await side(page, "last")).join("\n")}\n`, view);
  assert.match(await page.locator(".stretch.cut").first().innerText(), /^cut: passing tests\n.*PASSED/);
  assert.match(await page.locator(".stretch.noise").first().innerText(), /test session starts/);
  assert.ok((await page.locator(".stretch.reshaped").count()) > 0);
  assert.match(await page.locator("mark").first().innerText(), /^\[tare: cut /);
});

test("markup, escape codes and invalid bytes stay text, in the page and in CSV", async (t) => {
  const output = Buffer.from(`${MARKUP}\n\x1b[31mcaf\xe9\x1b[0m\n${`${MARKUP} again\n`.repeat(5)}`, "latin1");
  const project = "<i onclick=x>=1+1";
  const { page } = await open(t, (sandbox) =>
    sandbox.filter({ command: `=${MARKUP}`, status: 0, output }, { project }),
  );
  await compared(page, MARKUP);
  await choose(page, "Project");
  await page.getByRole("rowheader", { name: project }).waitFor();
  assert.deepEqual((await side(page, "first")).slice(0, 2), [MARKUP, String.raw`\e[31mcaf\xe9\e[0m`]);
  assert.equal(await page.locator("main :is(img, script, b, i), select i").count(), 0);
  assert.equal(await page.title(), "tare");
  await assert.rejects(page.evaluate("document.body.innerHTML = '<b>'"), /TrustedHTML/);

  const csv = await downloaded(page, "Download the commands as CSV");
  assert.ok(csv.startsWith("time,id,command,") && csv.includes(`,"'=${MARKUP.replaceAll('"', '""')}",`), csv);
});

test("a huge original shows its ends, and says how to get the rest", async (t) => {
  const output = Array.from({ length: 20_000 }, (_, index) => `row ${index + 1}\n`).join("");
  const { page } = await open(t, (sandbox) => sandbox.filter({ command: "./export", status: 0, output }));
  await compared(page, "./export");
  assert.equal((await side(page, "first")).at(-1), "row 20000");
  assert.ok((await page.locator(".line").count()) < 1_000);
  assert.match(
    await page.locator(".gap").first().innerText(),
    /^15,000 lines .* tare recall \w{6} --lines 2501-17500$/,
  );
});

test("the keyboard reaches the chart and the commands, and a new command takes nothing away", async (t) => {
  const { page, sandbox } = await open(t, someUse);
  await page.getByRole("button", { name: "Download the chart as CSV" }).focus();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Home");
  assert.match(await page.locator("#chart-readout").innerText(), /: no commands$/);
  for (const key of ["Tab", "Tab", "Tab", "Tab", "ArrowDown"]) await page.keyboard.press(key);
  await compared(page, "cargo clippy");

  sandbox.filter(fixture("git-log/unbounded"));
  await page.getByRole("button", { name: "git log" }).waitFor();
  assert.match(await page.locator(":focus").innerText(), /^cargo clippy/);
  assert.match(await page.locator("#comparison h3").innerText(), /^cargo clippy/);
});

test("recalls have a list of their own, which leads to the view that was undone", async (t) => {
  const { page } = await open(t, someUse);
  await choose(page, "Undone");
  await compared(page, "pytest -v");
  assert.deepEqual(await page.locator(".run .tag").allTextContents(), ["recall"]);
});

test("each agent's wiring is shown as it is, and checked again on request", async (t) => {
  const { page, sandbox } = await open(t, (sandbox) => {
    sandbox.folder("home/.codex");
    sandbox.tare(["init", "--global", "--agent=claude", "--yes"]);
  });
  const agent = (title: string) => page.locator("#agents li", { hasText: title });
  await agent("Claude Code").getByText("Wired", { exact: true }).waitFor();
  assert.match(await agent("Codex").innerText(), /Not wired.*tare init --agent codex/s);

  rmSync(join(sandbox.root, "home/.claude/skills/tare/hooks/register.ts"));
  await page.getByRole("button", { name: "Check again" }).click();
  await agent("Claude Code").getByText("Needs attention").waitFor();
  assert.match(await agent("Claude Code").innerText(), /register\.ts is missing/);
  assert.ok(await page.locator("#welcome").isVisible(), "a check must add nothing to the ledger");
});

test("the token leaves the address, outlives a reload, and is needed", async (t) => {
  const { page, sandbox, link } = await open(t, someUse);
  assert.equal(page.url(), `${link.origin}/`);
  await page.reload();
  await compared(page, "cargo test");

  const stranger = await browser.newPage();
  stranger.setDefaultTimeout(PATIENCE_MS);
  await stranger.goto(link.origin);
  await stranger.getByRole("alert").getByText("This page needs its token").waitFor();
  assert.ok(await stranger.locator("main").isHidden());
  await stranger.close();

  await sandbox.stopServers();
  await page.getByText("The dashboard has stopped").waitFor();
});

for (const [colorScheme, width] of [
  ["light", 1400],
  ["dark", 1400],
  ["light", 360],
] as const) {
  test(`${colorScheme} at ${width} pixels fits the window and passes axe`, async (t) => {
    const { page } = await open(t, (sandbox) => [someUse(sandbox), someSessions(sandbox)], {
      colorScheme,
      viewport: { width, height: 900 },
    });
    await compared(page, "cargo test");
    await page.locator("#growth .columns").waitFor();
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width);
    assert.deepEqual(await violations(page), []);
  });
}
