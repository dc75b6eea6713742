import { useParams } from "@tanstack/react-router";

import type { Inbox } from "@/backend";
import { useInbox } from "@/records/inbox/InboxProvider";
import { useSession } from "@/session/SessionProvider";

import { type Matter, useTelling } from "./useTelling";

interface Open {
  permitId?: string;
  executionId?: string;
}

/** Notifies the signed-in person of what waits for them, from the inbox that is already loaded. */
export function InboxBell(): null {
  const { doorbell, link, seesOwn } = useSession();
  const inbox = useInbox().query.data;
  const open: Open = useParams({ strict: false });
  useTelling(doorbell, link, inbox && (seesOwn ? newsIn(inbox) : matters(inbox, open)));
  return null;
}

function newsIn({ items }: Inbox): Matter[] {
  return items.flatMap(({ news, permitId, message }) =>
    news === undefined ? [] : { kind: "news", id: news, words: `${permitId} · ${message}` },
  );
}

function matters({ items, alerts }: Inbox, open: Open): Matter[] {
  const waiting = items
    .filter(({ section }) => section === "NEEDS_YOU")
    .map(({ executionId, permitId, title }): Matter => ({
      kind: "waiting",
      id: executionId ?? permitId,
      words: title === null ? permitId : `${permitId} · ${title}`,
      shown: executionId === open.executionId || permitId === open.permitId,
    }));
  const unseen = alerts
    .filter(({ acknowledgedBy }) => acknowledgedBy === null)
    .map(({ id, permitId, title }): Matter => ({
      kind: "alert",
      id,
      words: `${permitId} · ${title}`,
    }));
  return [...waiting, ...unseen];
}
