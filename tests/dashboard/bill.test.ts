// The bill, on which the page opens.

import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, downloaded, open } from "./page.ts";
import { fixture } from "./sandbox.ts";
import { someSessions, writeSession } from "./transcripts.ts";

const dollars = (amount: number) => `$${amount.toFixed(2)}`;

test("the page opens on the figures of tare bill, with tare's share and the remedies", async (t) => {
  const { page, sandbox } = await open(t, (sandbox) => {
    someSessions(sandbox);
    sandbox.filter(fixture("git-log/unbounded"), { agent: "claude" });
    writeSession(sandbox, { id: "wired", project: "app", pauses: [0] });
  });
  const bill = JSON.parse(sandbox.tare(["bill", "--all", "--format=json"]));
  assert.equal(await page.locator("#bill .headline").innerText(), dollars(bill.cost.total));
  assert.equal(await page.locator("main > .card:visible").first().getAttribute("id"), "bill");
  assert.ok(bill.saved.net > 0);
  assert.equal(await page.locator("#bill .share .gain").innerText(), `tare saved ${dollars(bill.saved.net)}`);
  for (const kind of ["saved", "file_reads", "cache_expired"]) {
    assert.ok((await page.locator(`#bill-chart .column > .${kind}`).count()) > 0, kind);
  }
  assert.match(await page.locator("#remedies").innerText(), /3 pauses.*tare bill --apply hour-cache/s);
  assert.equal(await downloaded(page, "Download the cost by day"), sandbox.tare(["bill", "--all", "--format=csv"]));

  await page.getByRole("combobox").selectOption("checkout");
  await page.getByText("3 requests in 1 session").waitFor();
});

test("a session's growth shows each request, and where the cache expired", async (t) => {
  const { page } = await open(t, someSessions);
  await page.locator("#growth-title", { hasText: "long" }).waitFor();
  assert.equal(await page.locator("#growth .cache_expired").count(), 3);
  await page.locator("#growth .column").last().focus();
  assert.match(await page.locator("#growth-readout").innerText(), /^Request 8: .* 34,000 tokens/);

  await page.getByRole("button", { name: "short" }).click();
  await page.locator("#growth-title", { hasText: "short" }).waitFor();
  assert.equal(await page.locator("#growth .column").count(), 3);
  await choose(page, "Files");
  await page.getByRole("rowheader", { name: "<b>0.rs" }).waitFor();
});

test("tables sort by any column, either way", async (t) => {
  const { page } = await open(t, (sandbox) => {
    someSessions(sandbox);
    for (const name of ["git-log/unbounded", "cargo/clippy", "cargo/clippy", "pytest/passing"])
      sandbox.filter(fixture(name));
  });
  const sorted = async (table: string, name: string) => {
    await page.locator(table).getByRole("button", { name, exact: true }).click();
    return page.locator(`${table} tbody th`).allInnerTexts();
  };
  const names = await sorted("#breakdown", "filter");
  assert.deepEqual(names, names.toSorted());
  assert.deepEqual(await sorted("#breakdown", "filter"), names.toReversed());
  assert.match((await sorted("#breakdown", "Commands"))[0] ?? "", /^cargo/);
  await sorted("#costs", "Cost");
  assert.match((await sorted("#costs", "Cost"))[0] ?? "", /short/);
});
