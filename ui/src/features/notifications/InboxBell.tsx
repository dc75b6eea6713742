import { Link, useParams } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Inbox } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { useInbox } from "@/records/inbox/InboxProvider";
import { useSession } from "@/session/SessionProvider";

import { type Matter, useTelling } from "./useTelling";

interface Open {
  permitId?: string;
  executionId?: string;
}

/**
 * Notifies the signed-in person of what waits for them, from the inbox that is already loaded. News
 * of their own permits is on the page too, since a phone's browser may show no notification.
 */
export function InboxBell(): ReactElement[] {
  const { t } = useTranslation();
  const [told, setTold] = useState<string[]>([]);
  const { doorbell, link, seesOwn } = useSession();
  const inbox = useInbox().query.data;
  const open: Open = useParams({ strict: false });
  useTelling(doorbell, link, inbox && (seesOwn ? newsIn(inbox) : matters(inbox, open)), (ids) => {
    if (seesOwn) setTold((before) => [...before, ...ids]);
  });
  return (inbox?.items ?? [])
    .filter(({ news, permitId }) => told.includes(news ?? "") && permitId !== open.permitId)
    .map(({ news, permitId, tone, message }) => {
      const forget = (): void => setTold(told.filter((id) => id !== news));
      return (
        <Notice
          key={news}
          tone={tone}
          icon={tone === "DONE" ? "check" : undefined}
          role="status"
          action={
            <div className="row links">
              <Link className="link" to="/permits/$permitId" params={{ permitId }} onClick={forget}>
                {t("permit.open")}
              </Link>
              <Button variant="link" onPress={forget}>
                {t("common.close")}
              </Button>
            </div>
          }
        >
          <strong>{permitId}</strong> · {message}
        </Notice>
      );
    });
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
