import { Link } from "@tanstack/react-router";
import { type ReactElement, useMemo } from "react";
import { useTranslation } from "react-i18next";

import type { FieldChange, Line } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { Empty, Failure, Loading } from "@/components/States";
import { Status } from "@/components/Status";
import { VirtualList } from "@/components/VirtualList";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

import type { Pages } from "./usePages";

const keyOf = ({ key }: { key: string }): string => key;

/** Lines that share an entry are told apart by their place in it. */
function keyed(lines: Line[]): (Line & { key: string })[] {
  const seen = new Map<number, number>();
  return lines.map((line) => {
    const place = (seen.get(line.seq) ?? 0) + 1;
    seen.set(line.seq, place);
    return { ...line, key: `${line.seq}/${place}` };
  });
}

interface Props {
  label: string;
  empty: string;
  pages: Pages<Line>;
}

export function LineList({ label, empty, pages }: Props): ReactElement {
  const lines = useMemo(() => keyed(pages.items), [pages.items]);
  if (pages.error !== null) return <Failure error={pages.error} onRetry={pages.retry} />;
  if (pages.loading) return <Loading />;
  if (lines.length === 0) return <Empty>{empty}</Empty>;
  return (
    <VirtualList
      className="lines"
      label={label}
      items={lines}
      keyOf={keyOf}
      rowHeightPx={37}
      onEnd={pages.onEnd}
    >
      {(line) => <LineRow line={line} />}
    </VirtualList>
  );
}

function LineRow({ line }: { line: Line }): ReactElement {
  const { t } = useTranslation();
  const { mayRead } = useSession();
  const format = useFormat();
  const { at, kind, tone, message, executionId, changes } = line;
  return (
    <>
      <time className="soft small" dateTime={at}>
        {format.exact(at)}
      </time>
      <span className="soft small">{t(`records.kind.${kind}`)}</span>
      <div className="stack tight">
        {tone === "NORMAL" ? <p>{message}</p> : <Status tone={tone}>{message}</Status>}
        {changes.length > 0 && <Changes changes={changes} />}
      </div>
      {executionId !== null && mayRead && (
        <Link className="link" to="/executions/show/$executionId" params={{ executionId }}>
          {t("records.openExecution")}
        </Link>
      )}
    </>
  );
}

function Changes({ changes }: { changes: FieldChange[] }): ReactElement {
  const { t } = useTranslation();
  // A new record has nothing before it, and reads as a plain list.
  const corrected = changes.some(({ before }) => before !== "");
  const blank = t("records.timeline.blank");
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
