// A temporary home in which the real binary fills a ledger and serves the dashboard.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const ROOT = resolve(import.meta.dirname, "../..");
const TARE = process.env.TARE_BINARY ?? join(ROOT, "target/debug/tare");

/** A variable by which tare knows each agent. */
const MARKS = { claude: "CLAUDECODE", codex: "CODEX_THREAD_ID", pi: "PI_CODING_AGENT" };

export interface Setting {
  project?: string;
  agent?: keyof typeof MARKS;
  /** Runs tare under `faketime`. */
  hoursAgo?: number;
}

export interface Capture {
  command: string;
  status: number;
  output: Buffer | string;
}

/** Reads `fixtures/NAME.txt`. */
export function fixture(name: string): Capture {
  const bytes = readFileSync(join(ROOT, "fixtures", `${name}.txt`));
  const end = bytes.indexOf("\n---\n");
  const [, command = "", status] = bytes.toString("utf8", 0, end).match(/^\$ (.*?)\nexit: (\d+)/s) ?? [];
  return { command, status: Number(status), output: bytes.subarray(end + "\n---\n".length) };
}

/** The ID that a view's note says to recall, if it has one. */
export const idIn = (view: string): string | undefined => view.match(/tare recall (\w{6})/)?.[1];

export class Sandbox {
  readonly root = mkdtempSync(join(tmpdir(), "tare-dashboard-"));
  #servers: ChildProcess[] = [];

  /** Makes a folder in the sandbox, and gives its path. */
  folder(relative: string): string {
    const path = join(this.root, relative);
    mkdirSync(path, { recursive: true });
    return path;
  }

  write(relative: string, text: string): void {
    this.folder(dirname(relative));
    writeFileSync(join(this.root, relative), text);
  }

  tare(args: string[], setting: Setting = {}, input: Buffer | string = ""): string {
    const clock = setting.hoursAgo ? ["faketime", "-f", `-${setting.hoursAgo}h`] : [];
    const [program = TARE, ...rest] = [...clock, TARE, ...args];
    return execFileSync(program, rest, { ...this.#surroundings(setting), input, encoding: "utf8", stdio: "pipe" });
  }

  /** Approves a project's filters, which takes a terminal. */
  trust(project: string): void {
    execFileSync("script", ["-qec", `'${TARE}' trust`, "/dev/null"], {
      ...this.#surroundings({ project }),
      input: "y\n",
    });
  }

  /** Gives the view. */
  filter({ command, status, output }: Capture, setting: Setting = {}): string {
    return this.tare(["filter", `--command=${command}`, `--exit-code=${status}`], setting, output);
  }

  /** Starts a subcommand that serves, and gives the first link that it prints. */
  async serve(...args: string[]): Promise<string> {
    const server = spawn("sh", ["-c", 'exec "$@" 2>&1', "sh", TARE, ...args], this.#surroundings({}));
    this.#servers.push(server);
    for await (const line of createInterface({ input: server.stdout })) {
      const link = line.match(/http:\/\/127\.0\.0\.1:\d+[^\s,]*/);
      if (link) return link[0];
    }
    throw new Error(`tare ${args.join(" ")} printed no link`);
  }

  signalServers(signal: NodeJS.Signals): void {
    for (const server of this.#servers) server.kill(signal);
  }

  async stopServers(): Promise<void> {
    for (const server of this.#servers.splice(0)) {
      if (server.kill("SIGKILL")) await once(server, "exit");
    }
  }

  async remove(): Promise<void> {
    await this.stopServers();
    // A hook that the server was trying out may still be writing.
    rmSync(this.root, { recursive: true, maxRetries: 20 });
  }

  #surroundings({ project = "app", agent }: Setting) {
    const env = { PATH: "/usr/bin:/bin", HOME: this.folder("home"), TMPDIR: this.folder("tmp") };
    // A repository of its own, in case the temp folder lies within one.
    writeFileSync(join(this.folder(`${project}/.git`), "HEAD"), "ref: refs/heads/main\n");
    return { cwd: this.folder(project), env: agent ? { ...env, [MARKS[agent]]: "1" } : env };
  }
}
