import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { binary, type Installation, ROOT, stop } from "./installation";

interface Options {
  /** Whether a browser may start the demo, set a site up or restore one. */
  setUp?: boolean;
  /** Whether it serves the screens that it was built with, in place of the latest. */
  embedded?: boolean;
}

/** `aval serve` on loopback. */
export class Server {
  url = "http://127.0.0.1:0";
  private child: ChildProcess | undefined;

  constructor(
    private readonly installation: Installation,
    private readonly options: Options = {},
  ) {}

  /** The first start takes any free port, and a restart the same one. */
  async start(): Promise<void> {
    const ui = process.env.AVAL_UI_DIR ?? join(ROOT, "ui/dist");
    const args = ["serve", "--listen", new URL(this.url).host];
    if (this.options.embedded !== true) args.push("--ui", ui);
    if (this.options.setUp === true) args.push("--set-up");
    const child = spawn(binary("aval"), args, {
      env: this.installation.env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.child = child;
    await once(child, "spawn");

    for await (const line of createInterface({ input: child.stdout })) {
      const url = /^Listening on (\S+)$/.exec(line)?.[1];
      if (url === undefined) continue;
      this.url = url;
      return;
    }
    throw new Error("`aval serve` ended without listening.");
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    if (this.child !== undefined) await stop(this.child, signal);
  }
}
