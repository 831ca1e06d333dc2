// An example ledger: real captures from `fixtures`, on an invented schedule.

import { fixture, idIn, type Sandbox, type Setting } from "./sandbox.ts";

const DAYS = 30;
const RECALL_EVERY = 37;

const PROJECTS: (Setting & { fixtures: string[] })[] = [
  {
    project: "billing",
    agent: "claude",
    fixtures: [
      "pytest/failures",
      "git-diff/working-tree",
      "ruff/findings",
      "pytest/passing",
      "rg/matches",
      "mypy/errors",
    ],
  },
  {
    project: "storefront",
    agent: "pi",
    fixtures: ["vitest/verbose", "tsc/pretty", "git-status/changes", "eslint/errors", "npm/conflict"],
  },
  { project: "checkout", agent: "codex", fixtures: ["cargo/clippy", "git-log/unbounded", "cargo-test/passing"] },
];

export function fillExample(sandbox: Sandbox): void {
  let turn = 0;
  for (let daysAgo = DAYS - 1; daysAgo >= 0; daysAgo--) {
    const isRestDay = daysAgo % 7 >= 5;
    const commands = isRestDay ? daysAgo % 3 : 6 + ((daysAgo * 5) % 9) + Math.floor((DAYS - daysAgo) / 4);
    for (let left = commands; left > 0; left--, turn++) {
      const { fixtures, ...place } = cycle(PROJECTS, turn);
      const setting = { ...place, hoursAgo: 24 * daysAgo + left / 30 };
      const id = idIn(sandbox.filter(fixture(cycle(fixtures, Math.floor(turn / PROJECTS.length))), setting));
      if (id && turn % RECALL_EVERY === 0) sandbox.tare(["recall", id], setting);
    }
  }
  sandbox.filter(fixture("cargo-test/suite"), { project: "checkout", agent: "codex" });
}

function cycle<T>(items: T[], index: number): T {
  return items[index % items.length] as T;
}
