import { Link } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { PersonRow } from "@/backend";
import { VirtualList } from "@/components/VirtualList";

import { ClearedFor } from "./ClearedFor";
import { EmploymentStatus } from "./EmploymentStatus";
import type { Matrix } from "./queries";
import { type Cell, StandingCell, StandingDialog } from "./Standing";

const keyOf = ({ person }: PersonRow): string => person.id;

export function PeopleMatrix({ matrix }: { matrix: Matrix }): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState<Cell | null>(null);
  const clearedFor = matrix.work.length > 0 ? [t("people.cleared.title")] : [];
  // A course that nobody listed has would only take room from the rest.
  const held = matrix.columns.map(
    (_, index) => index === 0 || matrix.items.some(({ cells }) => cells[index]?.state !== "NONE"),
  );
  const isShown = (_: unknown, index: number): boolean => held[index] === true;
  const header = [t("people.name"), ...clearedFor, ...matrix.columns.filter(isShown)].map(
    (column) => (
      <div key={column} role="columnheader">
        {column}
      </div>
    ),
  );

  return (
    <>
      <VirtualList
        className="people-matrix stacked"
        label={t("people.matrix")}
        items={matrix.items}
        keyOf={keyOf}
        rowHeightPx={50}
        header={header}
        onEnd={matrix.onEnd}
      >
        {({ person, cells, cleared }) => (
          <>
            <div role="rowheader">
              <Link className="people-name" to="/people" search={{ person: person.id }}>
                {person.name ?? person.id}
              </Link>
              <div className="row small">
                <span className="soft">
                  {[person.id, person.employer].filter(Boolean).join(" · ")}
                </span>
                {person.status !== "ACTIVE" && <EmploymentStatus status={person.status} />}
              </div>
            </div>
            {cleared.length > 0 && (
              <div role="cell" className="people-cleared small" data-label={clearedFor[0]}>
                <ClearedFor work={matrix.work} cleared={cleared} />
              </div>
            )}
            {cells.map(
              (standing, index) =>
                isShown(standing, index) && (
                  <div key={index} role="cell" data-label={matrix.columns[index]}>
                    <StandingCell
                      cell={{ person, standing, column: matrix.columns[index] ?? "" }}
                      onOpen={setOpen}
                    />
                  </div>
                ),
            )}
          </>
        )}
      </VirtualList>
      {open !== null && <StandingDialog cell={open} onClose={() => setOpen(null)} />}
    </>
  );
}
