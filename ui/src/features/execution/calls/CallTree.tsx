import "./calls.css";

import { type ReactElement, useEffect, useRef } from "react";
import { Tree } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Empty } from "@/components/States";

import { selectedFinding, type Selecting } from "../selection";
import { CallRow } from "./CallRow";
import { type Span, timeline } from "./timeline";
import { type CallNode, callTree, flatten } from "./tree";
import { useExpansion } from "./useExpansion";

export function CallTree({
  view,
  selection,
  onSelect,
}: Selecting & { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const roots = callTree(view.tasks, view.evidence);
  const nodes = flatten(roots);
  const axis = timeline(spans(nodes), spans(nodes.filter(({ kind }) => kind === "call")));
  const marked = selectedFinding(view, selection)?.evidenceIds ?? [];
  const { toggle, ...expansion } = useExpansion(roots, marked);

  const tree = useRef<HTMLDivElement>(null);
  const markedKey = marked.join();
  useEffect(() => {
    // The tree draws the rows that it reveals in a later pass.
    const frame = requestAnimationFrame(() => {
      const list = tree.current;
      // A tree that shows all its rows could only scroll the page, away from the verdict.
      if (list === null || list.scrollHeight <= list.clientHeight) return;
      const rows = list.querySelectorAll("[data-marked]");
      for (const row of rows) row.scrollIntoView({ block: "nearest" });
    });
    return () => cancelAnimationFrame(frame);
  }, [markedKey]);

  return (
    <section className="panel card">
      <div className="panel-title">
        <h2 className="eyebrow">{t("trace.calls")}</h2>
        {axis.breaks.length > 0 && <span className="call-legend">{t("trace.compressed")}</span>}
      </div>
      {roots.length === 0 ? (
        <Empty>{t("trace.noCalls")}</Empty>
      ) : (
        <Tree
          ref={tree}
          className="panel-body"
          aria-label={t("trace.calls")}
          selectionMode="single"
          selectedKeys={
            selection?.kind === "task" || selection?.kind === "call" ? [selection.id] : []
          }
          onSelectionChange={(keys) => {
            // Pressing the picked row empties the keys. It is picked again, to reopen its evidence.
            const [key = selection?.id] = keys === "all" ? [] : keys;
            const node = nodes.find(({ id }) => id === key);
            if (node?.kind === "batch") toggle(node.id);
            else if (node !== undefined) onSelect({ kind: node.kind, id: node.id });
          }}
          {...expansion}
        >
          {roots.map((node) => (
            <CallRow
              key={node.id}
              node={node}
              axis={axis}
              marked={marked}
              expanded={expansion.expandedKeys}
            />
          ))}
        </Tree>
      )}
    </section>
  );
}

function spans(nodes: CallNode[]): Span[] {
  return nodes.flatMap(({ span }) => span ?? []);
}
