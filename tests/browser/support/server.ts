import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { binary, type Installation, ROOT, stop } from "./installation";

/** `aval serve` on loopback, with the built screens. */
export class Server {
  url = "http://127.0.0.1:0";
  private child: ChildProcess | undefined;

  constructor(private readonly installation: Installation) {}

  /** The first start takes any free port, and a restart the same one. */
  async start(): Promise<void> {
    const ui = process.env.AVAL_UI_DIR ?? join(ROOT, "ui/dist");
    const args = ["serve", "--listen", new URL(this.url).host, "--ui", ui];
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

  async stop(): Promise<void> {
    if (this.child !== undefined) await stop(this.child);
  }
}
