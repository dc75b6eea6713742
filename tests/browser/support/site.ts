import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";

import { currentRecords, type Row } from "./records";

export const TOKEN = "site-token-for-tests";

const KINDS: Record<string, string | undefined> = {
  "risk-analyses": "riskAnalyses",
  "gas-tests": "gasTests",
};

type Reply = [status: number, body: unknown];

/** A site's own systems, speaking the site API on loopback. A release is answered and never made. */
export class SiteApi {
  url = "";
  /** Paths that are answered with 503. */
  down: RegExp | null = null;
  /** Paths that are never answered. */
  silent: RegExp | null = null;
  releases = 0;
  /** Fields to answer with instead, by the id of their record. */
  changes: Record<string, Row> = {};
  private readonly original = currentRecords();
  private readonly server = createServer((request, response) => {
    if (this.silent?.test(new URL(request.url ?? "/", this.url).pathname) === true) return;
    const [status, body] = this.answer(request);
    const type = status === 200 ? "application/json" : "application/problem+json";
    response.writeHead(status, { "content-type": type }).end(JSON.stringify(body));
  });

  async start(): Promise<void> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Drops the calls that it has left unanswered, and refuses any more like them. */
  hangUp(): void {
    this.down = this.silent;
    this.silent = null;
    this.server.closeAllConnections();
  }

  async stop(): Promise<void> {
    this.server.close().closeAllConnections();
    await once(this.server, "close");
  }

  private records(kind: string): Row[] {
    return this.original(kind).map((row) => ({ ...row, ...this.changes[String(row.id)] }));
  }

  private answer(request: IncomingMessage): Reply {
    const { pathname, searchParams } = new URL(request.url ?? "/", this.url);
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return problem(401, "Unauthorized");
    if (this.down?.test(pathname) === true) return problem(503, "Service Unavailable");

    const [kind = "", id, part] = pathname.split("/").slice(1).map(decodeURIComponent);
    if (id === undefined) {
      const statuses = searchParams.get("status")?.split(",");
      return page(
        this.records(kind).filter((row) => statuses?.includes(String(row.status)) ?? true),
      );
    }
    if (part !== undefined && request.method === "GET") {
      const owner = kind === "permits" ? "permitId" : "employeeId";
      return page(this.records(KINDS[part] ?? part).filter((row) => row[owner] === id));
    }
    const row = this.records(kind).find((each) => each.id === id);
    if (row === undefined) return problem(404, "Not Found");
    if (part === undefined) return [200, row];
    if (part !== "release") return problem(409, "Conflict");
    this.releases += 1;
    return [200, { ...row, status: "RELEASED", version: Number(row.version) + 1 }];
  }
}

function page(items: Row[]): Reply {
  return [200, { items, next: null }];
}

function problem(status: number, title: string): Reply {
  return [status, { status, title }];
}
