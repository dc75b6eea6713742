import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { FoundRow } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { Status } from "@/components/Status";
import type { Pages } from "@/components/usePages";
import { VirtualList } from "@/components/VirtualList";
import { STATE_TONES } from "@/records/search/filter";
import { useFormat } from "@/time/useFormat";

import { HistoryLinks } from "./HistoryLinks";

const COLUMNS = [
  "select",
  "subject",
  "outcome",
  "started",
  "startedBy",
  "signers",
  "links",
] as const;

const keyOf = ({ executionId }: FoundRow): string => executionId;

interface Props {
  pages: Pages<FoundRow>;
  selected: string[];
  onSelect: (executions: string[]) => void;
}

export function FoundTable({ pages, selected, onSelect }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const header = COLUMNS.map((column) => (
    <div key={column} role="columnheader">
      <span className={column === "select" || column === "links" ? "visually-hidden" : undefined}>
        {t(`history.search.columns.${column}`)}
      </span>
    </div>
  ));

  return (
    <VirtualList
      className="found"
      label={t("history.title")}
      items={pages.items}
      keyOf={keyOf}
      rowHeightPx={37}
      header={header}
      onEnd={pages.onEnd}
    >
      {(row) => {
        const { executionId, permitId, title } = row;
        const when = format.exact(row.startedAt);
        return (
          <>
            <div role="cell">
              <Checkbox
                checked={selected.includes(executionId)}
                onChange={(on) =>
                  onSelect(
                    on ? [...selected, executionId] : selected.filter((id) => id !== executionId),
                  )
                }
              >
                <span className="visually-hidden">
                  {t("history.search.select", { permit: permitId, when })}
                </span>
              </Checkbox>
            </div>
            <div role="cell">
              <Link
                className="found-subject"
                to="/executions/show/$executionId"
                params={{ executionId }}
              >
                <strong>{permitId}</strong> {title}
              </Link>
            </div>
            <div role="cell">
              <Status tone={STATE_TONES[row.state]}>{row.outcome}</Status>
            </div>
            <div role="cell">
              <time dateTime={row.startedAt}>{when}</time>
            </div>
            <div role="cell">{row.startedBy.name}</div>
            <div role="cell">{row.signers.map(({ name }) => name).join(", ") || "–"}</div>
            <div role="cell" className="found-links">
              <HistoryLinks of={row} />
            </div>
          </>
        );
      }}
    </VirtualList>
  );
}
