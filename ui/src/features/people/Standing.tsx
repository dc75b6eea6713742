import { Link } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Holding, PersonBrief, Standing, Tone } from "@/backend";
import { Button } from "@/components/Button";
import type { IconName } from "@/components/Icon";
import { Modal } from "@/components/Modal";
import { Notice } from "@/components/Notice";
import { Status } from "@/components/Status";
import { useMendOffer } from "@/records/useMendOffer";
import { useFormat } from "@/time/useFormat";

import { FixPerson } from "./FixPerson";

export interface Cell {
  person: PersonBrief;
  column: string;
  standing: Standing;
}

const LOOKS: Record<Holding, { tone: Tone; icon: IconName }> = {
  VALID: { tone: "NORMAL", icon: "check" },
  EXPIRING: { tone: "UNKNOWN", icon: "clock" },
  INVALID: { tone: "FAILED", icon: "cross" },
  UNKNOWN: { tone: "UNKNOWN", icon: "question" },
  NONE: { tone: "NORMAL", icon: "dash" },
};

/** Most people need few of the courses. Anything else is asked of everyone. */
function lookOf({ standing: { state, mend } }: Cell): (typeof LOOKS)[Holding] {
  return LOOKS[state === "NONE" && mend?.course === undefined ? "INVALID" : state];
}

/** What needs attention is a button, which opens the reason. */
export function StandingCell(props: { cell: Cell; onOpen: (cell: Cell) => void }): ReactElement {
  const { cell, onOpen } = props;
  const { t } = useTranslation();
  const format = useFormat();
  const { state, until } = cell.standing;
  const look = lookOf(cell);
  if (look === LOOKS.NONE) {
    return (
      <span className="soft" role="img" aria-label={t("people.holding.NONE")}>
        –
      </span>
    );
  }
  const status = (
    <Status {...look}>
      {until !== null && (state === "VALID" || state === "EXPIRING")
        ? t(`people.until.${state}`, { day: format.day(until) })
        : t(`people.holding.${state}`)}
    </Status>
  );
  if (look.tone === "NORMAL") return status;
  return (
    <button
      type="button"
      className="people-cell"
      data-tone={look.tone}
      aria-haspopup="dialog"
      onClick={() => onOpen(cell)}
    >
      {status}
    </button>
  );
}

export function StandingDialog(props: { cell: Cell; onClose: () => void }): ReactElement {
  const { cell, onClose } = props;
  const { person, column, standing } = cell;
  const { mend } = standing;
  const { t } = useTranslation();
  const offer = useMendOffer(mend);
  const [fixing, setFixing] = useState(false);

  if (fixing && mend !== null) {
    return <FixPerson personId={person.id} mend={mend} onClose={onClose} onSaved={onClose} />;
  }
  return (
    <Modal title={`${person.name ?? person.id}: ${column}`} onClose={onClose}>
      <div className="stack padded">
        <Notice {...lookOf(cell)}>{standing.message}</Notice>
        <p>
          <Link className="link" to="/people" search={{ person: person.id }}>
            {t("fix.record")}
          </Link>
        </p>
        <div className="row end">
          <Button autoFocus onPress={onClose}>
            {t("common.close")}
          </Button>
          {offer !== null && (
            <Button variant="primary" onPress={() => setFixing(true)}>
              {offer}
            </Button>
          )}
        </div>
      </div>
    </Modal>
  );
}
