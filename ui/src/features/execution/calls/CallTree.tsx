import "./calls.css";

import { type ReactElement, useMemo } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Button } from "@/components/Button";
import { Empty } from "@/components/States";

import { selectedFindings, type Selecting } from "../selection";
import { CallRows, MOST_DRAWN_WHOLE } from "./CallRows";
import type { Row } from "./rows";
import { type Span, timeline } from "./timeline";
import { type CallNode, callTree, flatten } from "./tree";
import { useExpansion } from "./useExpansion";

const NONE: string[] = [];

export function CallTree({
  view,
  selection,
  onSelect,
}: Selecting & { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const { roots, size, axis } = useMemo(() => {
    const roots = callTree(view.tasks, view.evidence);
    const nodes = flatten(roots);
    const calls = nodes.filter(({ kind }) => kind === "call");
    return { roots, size: nodes.length, axis: timeline(spans(nodes), spans(calls)) };
  }, [view.tasks, view.evidence]);
  const marked = selectedFindings(view, selection)[0]?.evidenceIds ?? NONE;
  const { rows, toggle, openAll } = useExpansion(roots, marked);
  const allOpen = rows.length === size;

  function pick(row: Row): void {
    const { kind, id } = row.node;
    if (kind === "batch") toggle(row);
    else onSelect({ kind, id });
  }

  return (
    <section className="panel card">
      <div className="panel-title">
        <h2 className="eyebrow">{t("trace.calls")}</h2>
        {axis.breaks.length > 0 && <span className="call-legend">{t("trace.compressed")}</span>}
        {size > MOST_DRAWN_WHOLE && (
          <Button variant="link" onPress={() => openAll(!allOpen)}>
            {t(allOpen ? "trace.collapseAll" : "trace.expandAll")}
          </Button>
        )}
      </div>
      {roots.length === 0 ? (
        <Empty>{t("trace.noCalls")}</Empty>
      ) : (
        <CallRows
          rows={rows}
          axis={axis}
          marked={marked}
          picked={selection?.kind === "task" || selection?.kind === "call" ? selection.id : null}
          onPick={pick}
          onToggle={toggle}
        />
      )}
    </section>
  );
}

function spans(nodes: CallNode[]): Span[] {
  return nodes.map(({ span }) => span).filter((span) => span !== null);
}
