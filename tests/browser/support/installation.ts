import { type ChildProcess, execFile } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

import type { RecordChange } from "../../../ui/src/backend/generated";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const PASSPHRASE = "aval-demo";

export function binary(name: "aval" | "aval-console"): string {
  const { AVAL_BIN_DIR, CARGO_TARGET_DIR } = process.env;
  return resolve(ROOT, AVAL_BIN_DIR ?? join(CARGO_TARGET_DIR ?? "target", "debug"), name);
}

/** What the tests read of an execution as the command line prints it. */
export interface Printed {
  executionId: string;
  state: string;
  approvedBy: string[];
  binding: string | null;
}

/** A fresh data folder and key file, and the real command line pointed at them. */
export class Installation {
  readonly folder = mkdtempSync(join(tmpdir(), "aval-"));
  readonly env: NodeJS.ProcessEnv = {
    ...process.env,
    AVAL_DATA: join(this.folder, "data"),
    AVAL_KEY_FILE: join(this.folder, "keys"),
    AVAL_TEST_WEAK_HASHING: "1",
  };

  async startDemo(...options: string[]): Promise<void> {
    await this.run(["demo", ...options]);
  }

  /** The demo as an older Aval left it, from fixtures/formats. */
  copyFormat(format: number): void {
    const site = join(this.folder, "data/tenants/demo");
    mkdirSync(site, { recursive: true, mode: 0o700 });
    for (const name of ["store.sqlite", "demo-keys.json"]) {
      copyFileSync(join(ROOT, "fixtures/formats", String(format), name), join(site, name));
      chmodSync(join(site, name), 0o600);
    }
  }

  /** Runs one command as one of the demo's people, in a process of its own. */
  async as(user: string, ...command: string[]): Promise<Printed> {
    const printed = await this.run([...command, "--as", user]);
    const value = JSON.parse(printed) as Printed | { error: unknown };
    if ("error" in value) throw new Error(`aval ${command.join(" ")}: ${printed}`);
    return value;
  }

  /** A change may hold fields that only the bundle describes. */
  async change(
    user: string,
    change: Pick<RecordChange, "type"> & Record<string, unknown>,
  ): Promise<void> {
    await this.as(user, "change", JSON.stringify(change));
  }

  /** Checks a permit and gathers the signatures that it needs. */
  async release(permit: string): Promise<Printed> {
    let printed = await this.as("ana", "check", permit);
    for (const user of ["ana", "bruno"]) {
      if (printed.state === "WAITING_APPROVAL")
        printed = await this.as(user, "approve", printed.executionId);
    }
    return printed;
  }

  /** Goes behind Aval's back, into the demo's store. Gives the first value that comes back. */
  async sql(statement: string): Promise<string> {
    const store = join(this.folder, "data/tenants/demo/store.sqlite");
    const script =
      "import sqlite3, sys\nwith sqlite3.connect(sys.argv[1]) as db: print(db.execute(sys.argv[2]).fetchall()[0][0])";
    const { stdout } = await promisify(execFile)("python3", ["-c", script, store, statement]);
    return stdout.trim();
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }

  private run(args: string[]): Promise<string> {
    const env = { ...this.env, AVAL_PASSPHRASE: PASSPHRASE };
    return new Promise((done, fail) => {
      execFile(binary("aval"), ["--json", ...args], { env }, (error, stdout) => {
        // Status 1 is the answer no, as for a blocked permit.
        if (error === null || error.code === 1) done(stdout);
        else fail(new Error(`${error.message}\n${stdout}`));
      });
    });
  }
}

export async function stop(child: ChildProcess, signal?: NodeJS.Signals): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}
