import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Isolation, PermitFile } from "@/backend";
import { Button } from "@/components/Button";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { ChangeDialog, ReasonChange } from "@/records/ChangeDialog";
import { type Picked, PersonPicker } from "@/records/people/PersonPicker";
import { NoRecords, Unreadable } from "@/records/Unreadable";

import { type Act, acts, isOver } from "./isolationActs";

const TONES = {
  PLANNED: "UNKNOWN",
  APPLIED: "UNKNOWN",
  VERIFIED: "NORMAL",
  REMOVED: "FAILED",
} as const;
const ICONS = { PLANNED: "clock", APPLIED: "clock", VERIFIED: "check", REMOVED: "cross" } as const;

export function Isolations({ id, file }: { id: string; file: PermitFile }): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState<{ act: Act; isolation: Isolation } | null>(null);
  const { isolations, names, permit } = file;
  const unrecorded = (permit.isolationPoints ?? []).filter(
    (point) => !isolations.some((each) => each.point === point),
  );
  const rows: Isolation[] = [
    ...isolations,
    ...unrecorded.map((point) => ({ permitId: id, point })),
  ];
  const over = isOver(permit);

  return (
    <Section title={t("fieldwork.isolation.section")}>
      {rows.length === 0 && (
        <NoRecords doubtful={file.sourceProblems.length > 0}>
          {t("fieldwork.isolation.none")}
        </NoRecords>
      )}
      <ul className="divided">
        {rows.map((isolation, index) => {
          const { point, state, appliedBy, verifiedBy } = isolation;
          return (
            <li key={index}>
              <div className="row spread" role="group" aria-label={point}>
                <span className="row">
                  <strong>{point ?? <Unreadable />}</strong>
                  {state === undefined ? (
                    <Status tone="UNKNOWN">{t("fieldwork.isolation.unrecorded")}</Status>
                  ) : (
                    <Status tone={over ? "NORMAL" : TONES[state]} icon={ICONS[state]}>
                      {t(`fieldwork.isolation.state.${state}`)}
                    </Status>
                  )}
                </span>
                <div className="row links">
                  {acts(isolation, file).map((act) => (
                    <Button key={act} variant="link" onPress={() => setOpen({ act, isolation })}>
                      {t(`fieldwork.isolation.offer.${act}`)}
                    </Button>
                  ))}
                </div>
              </div>
              <p className="soft small">
                {[
                  appliedBy &&
                    `${t("fieldwork.isolation.by.APPLIED")} ${names[appliedBy] ?? appliedBy}`,
                  verifiedBy &&
                    `${t("fieldwork.isolation.by.VERIFIED")} ${names[verifiedBy] ?? verifiedBy}`,
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
            </li>
          );
        })}
      </ul>
      {open !== null && <IsolationDialog {...open} onClose={() => setOpen(null)} />}
    </Section>
  );
}

function IsolationDialog({
  act,
  isolation,
  onClose,
}: {
  act: Act;
  isolation: Isolation;
  onClose: () => void;
}): ReactElement {
  const { t } = useTranslation();
  const [person, setPerson] = useState<Picked>();
  const { point = "" } = isolation;
  const dialog = {
    title: t("fieldwork.isolation.title", { point }),
    action: t(`fieldwork.isolation.action.${act}`),
    onClose,
  };
  const consequence = t(`fieldwork.isolation.consequence.${act}`);

  if (act === "found") {
    return (
      <ReasonChange
        {...dialog}
        variant="danger"
        consequence={consequence}
        change={(reason) => ({ type: "isolation.reportRemoved", point, reason })}
      />
    );
  }
  const who = {
    APPLIED: { appliedBy: person?.id, verifiedBy: undefined },
    VERIFIED: { verifiedBy: person?.id },
    REMOVED: {},
  }[act];
  return (
    <ChangeDialog
      {...dialog}
      change={() => ({ type: "isolation.save", isolation: { ...isolation, ...who, state: act } })}
    >
      <p>{consequence}</p>
      {act !== "REMOVED" && (
        <PersonPicker
          autoFocus
          label={t(`fieldwork.isolation.by.${act}`)}
          value={person}
          onChange={setPerson}
        />
      )}
    </ChangeDialog>
  );
}
