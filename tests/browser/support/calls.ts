import type { Page, Request } from "@playwright/test";

interface Call {
  token: string | null;
  request: { type: string };
}

export function callOf(request: Request): Call {
  return request.postDataJSON() as Call;
}

/** The calls of one type that a page makes from now on. The list grows. */
export function watchCalls(page: Page, type: string): Call[] {
  const calls: Call[] = [];
  page.on("request", (request) => {
    if (/\/api(\/files)?$/.test(request.url()) && callOf(request).request.type === type) {
      calls.push(callOf(request));
    }
  });
  return calls;
}
