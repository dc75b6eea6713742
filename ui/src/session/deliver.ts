import { type Ask, type Changed, hasCode } from "@/backend";

import { isRefusal, type Kept, type Urgent } from "./outbox";

/** On a poor signal a call can hang, and everything behind it would wait. */
const GIVE_UP_MS = 15_000;

/**
 * Sends one act. If this device's clock jumped, a reading is dated ahead and refused. It is then sent
 * with the earliest time that it can have had: dated now, a good one could clear a later bad one.
 */
export async function deliver(ask: Ask, act: Kept): Promise<Pick<Changed, "remark">> {
  const { change, once, earliest, permitId } = act;
  const options = { signal: AbortSignal.timeout(GIVE_UP_MS) };
  const send = (change: Urgent): Promise<Changed> => ask({ type: "change", change, once }, options);
  try {
    return await send(change);
  } catch (error) {
    if (hasCode(error, "ALREADY_DONE")) return { remark: null };
    if (!isRefusal(error) || change.type !== "gasTest.record" || earliest === undefined)
      throw error;
    const { at } = await ask({ type: "job", permit: permitId }, options);
    if (Date.parse(change.test.at ?? at) <= Date.parse(at)) throw error;
    return send({ ...change, test: { ...change.test, at: earliest } });
  }
}
