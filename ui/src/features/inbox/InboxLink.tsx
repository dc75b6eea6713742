import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";

import type { InboxItem } from "@/backend";
import { Countdown } from "@/components/Countdown";
import { Status } from "@/components/Status";
import { standingExecution } from "@/records/inbox/items";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

export function InboxSummary({ item }: { item: InboxItem }): ReactElement {
  return (
    <>
      <span className="inbox-item-top">
        <strong>{item.permitId}</strong>
        <When item={item} />
      </span>
      <span className="inbox-item-title">{item.title}</span>
      <Status tone={item.tone}>{item.message}</Status>
    </>
  );
}

export function InboxLink({ item }: { item: InboxItem }): ReactElement {
  const executionId = standingExecution(item);
  const content = <InboxSummary item={item} />;
  return executionId === null ? (
    <Link className="inbox-item" to="/inbox/permits/$permitId" params={{ permitId: item.permitId }}>
      {content}
    </Link>
  ) : (
    <Link className="inbox-item" to="/inbox/executions/$executionId" params={{ executionId }}>
      {content}
    </Link>
  );
}

function When({ item }: { item: InboxItem }): ReactElement | null {
  const format = useFormat();
  const now = useNow();
  if (item.runsOutAt !== null) return <Countdown until={item.runsOutAt} />;
  if (item.at === null) return null;
  return (
    <time className="soft" dateTime={item.at}>
      {format.moment(item.at, now)}
    </time>
  );
}
