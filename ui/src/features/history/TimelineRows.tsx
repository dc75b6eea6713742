import { Link } from "@tanstack/react-router";
import { type ReactElement, useMemo } from "react";
import { useTranslation } from "react-i18next";

import type { FieldChange, Line } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { Empty, Failure, Loading } from "@/components/States";
import { Status } from "@/components/Status";
import type { Pages } from "@/components/usePages";
import { VirtualList } from "@/components/VirtualList";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

const keyOf = ({ key }: { key: string }): string => key;

/** Rows of one journal entry are told apart by their place in it. */
function keyed(rows: Line[]): (Line & { key: string })[] {
  const seen = new Map<number, number>();
  return rows.map((row) => {
    const place = (seen.get(row.seq) ?? 0) + 1;
    seen.set(row.seq, place);
    return { ...row, key: `${row.seq}/${place}` };
  });
}

interface Props {
  label: string;
  empty: string;
  pages: Pages<Line>;
}

export function TimelineRows({ label, empty, pages }: Props): ReactElement {
  const rows = useMemo(() => keyed(pages.items), [pages.items]);
  if (pages.error !== null) return <Failure error={pages.error} onRetry={pages.retry} />;
  if (pages.loading) return <Loading />;
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <VirtualList
      className="timeline-rows"
      label={label}
      items={rows}
      keyOf={keyOf}
      rowHeightPx={37}
      onEnd={pages.onEnd}
    >
      {(row) => <TimelineRow row={row} />}
    </VirtualList>
  );
}

function TimelineRow({ row }: { row: Line }): ReactElement {
  const { t } = useTranslation();
  const { mayRead } = useSession();
  const format = useFormat();
  const { at, kind, tone, message, executionId, permitId, changes } = row;
  const icon = kind === "HEALTH" ? "eye" : undefined;
  return (
    <>
      <time className="soft small" dateTime={at}>
        {format.exact(at)}
      </time>
      <span className="soft small">{t(`history.kind.${kind}`)}</span>
      <div className="stack tight">
        {tone === "NORMAL" && icon === undefined ? (
          <p>{message}</p>
        ) : (
          <Status tone={tone} icon={icon}>
            {message}
          </Status>
        )}
        {changes.length > 0 && <Changes changes={changes} />}
      </div>
      {permitId !== undefined && (
        <Link className="link" to="/executions/timeline/$permitId" params={{ permitId }}>
          {t("history.parts.open")}
        </Link>
      )}
      {executionId !== null && mayRead && (
        <Link className="link" to="/executions/show/$executionId" params={{ executionId }}>
          {t("history.openExecution")}
        </Link>
      )}
    </>
  );
}

function Changes({ changes }: { changes: FieldChange[] }): ReactElement {
  const { t } = useTranslation();
  // A new record has nothing before it, and reads as a plain list.
  const corrected = changes.some(({ before }) => before !== "");
  const blank = t("history.timeline.blank");
  return (
    <div className="changes small">
      <Facts>
        {changes.map(({ label, before, after }, index) => (
          <Fact key={index} label={label}>
            {corrected ? (
              <>
                <del>{before || blank}</del> → <ins>{after || blank}</ins>
              </>
            ) : (
              after
            )}
          </Fact>
        ))}
      </Facts>
    </div>
  );
}
