import { type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Isolation, PermitFile } from "@/backend";
import { Button } from "@/components/Button";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { ChangeDialog, ReasonChange } from "@/records/ChangeDialog";
import { type Picked, PersonPicker } from "@/records/people/PersonPicker";
import { NoRecords, Unreadable } from "@/records/Unreadable";
import { SignaturesAtStake } from "@/records/permits/SignaturesAtStake";
import { useDraft } from "@/session/useDraft";

import { type Act, acts, isOver } from "./isolationActs";

const TONES = {
  PLANNED: "UNKNOWN",
  APPLIED: "UNKNOWN",
  VERIFIED: "NORMAL",
  REMOVED: "FAILED",
} as const;
const ICONS = { PLANNED: "clock", APPLIED: "clock", VERIFIED: "check", REMOVED: "cross" } as const;

interface Props {
  id: string;
  file: PermitFile;
  /** Under the points. */
  children?: ReactNode;
}

export function Isolations({ id, file, children }: Props): ReactElement {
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
          const { point, state } = isolation;
          return (
            <li key={index}>
              <div className="row spread" role="group" aria-label={point}>
                <span className="row">
                  <strong>{point ?? <Unreadable />}</strong>
                  <IsolationStatus state={state} over={over} />
                </span>
                <div className="row links">
                  {acts(isolation, file).map((act) => (
                    <Button key={act} variant="link" onPress={() => setOpen({ act, isolation })}>
                      {t(`fieldwork.isolation.offer.${act}`)}
                    </Button>
                  ))}
                </div>
              </div>
              <Isolators isolation={isolation} names={names} />
            </li>
          );
        })}
      </ul>
      {children}
      {open !== null && (
        <IsolationDialog {...open} id={id} file={file} onClose={() => setOpen(null)} />
      )}
    </Section>
  );
}

function IsolationStatus({
  state,
  over,
}: Pick<Isolation, "state"> & { over: boolean }): ReactElement {
  const { t } = useTranslation();
  return state === undefined ? (
    <Status tone="UNKNOWN">{t("fieldwork.isolation.unrecorded")}</Status>
  ) : (
    <Status tone={over ? "NORMAL" : TONES[state]} icon={ICONS[state]}>
      {t(`fieldwork.isolation.state.${state}`)}
    </Status>
  );
}

function Isolators({
  isolation: { appliedBy, verifiedBy, sharedFrom },
  names,
}: { isolation: Isolation } & Pick<PermitFile, "names">): ReactElement {
  const { t } = useTranslation();
  return (
    <p className="soft small">
      {[
        appliedBy && `${t("fieldwork.isolation.by.APPLIED")} ${names[appliedBy] ?? appliedBy}`,
        verifiedBy && `${t("fieldwork.isolation.by.VERIFIED")} ${names[verifiedBy] ?? verifiedBy}`,
        sharedFrom && t("fieldwork.isolation.sharedFrom", { permit: sharedFrom }),
      ]
        .filter(Boolean)
        .join(" · ")}
    </p>
  );
}

interface DialogProps {
  id: string;
  file: PermitFile;
  act: Act;
  isolation: Isolation;
  onClose: () => void;
}

function IsolationDialog({ id, file, act, isolation, onClose }: DialogProps): ReactElement {
  const { t } = useTranslation();
  const { point = "" } = isolation;
  // Empty while the point has no record.
  const now =
    file.isolations.find((each) =>
      isolation.id === undefined ? each.point === point : each.id === isolation.id,
    ) ?? {};
  const draft = useDraft<{ was: Isolation; person?: Picked }>(["isolation", id, point, act], {
    was: now,
  });
  const { was, person } = draft.value;
  const stillOffered = acts({ point, ...now }, file).includes(act);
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
        draftKey={["foundRemoved", id, point]}
        variant="danger"
        consequence={consequence}
        change={(reason) => ({ type: "isolation.reportRemoved", point, reason })}
      >
        <SignaturesAtStake permit={id} />
      </ReasonChange>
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
      // A removal has nothing to type. Its draft only lets a retry be known for one.
      draft={act === "REMOVED" ? { ...draft, restoredFrom: null } : draft}
      edited={{
        now: (
          <div>
            <IsolationStatus state={now.state} over={isOver(file.permit)} />
            <Isolators isolation={now} names={file.names} />
          </div>
        ),
        onKeep: stillOffered ? () => draft.edit({ was: now }) : undefined,
      }}
      // Discarding starts from the record as it is now, which may be past this step.
      unready={was === now && !stillOffered ? t("fieldwork.isolation.overtaken") : undefined}
      change={() => ({
        type: "isolation.save",
        isolation: { permitId: id, point, ...was, ...who, state: act },
        was,
      })}
    >
      <SignaturesAtStake permit={id} />
      <p>{consequence}</p>
      {act !== "REMOVED" && (
        <PersonPicker
          autoFocus
          label={t(`fieldwork.isolation.by.${act}`)}
          value={person}
          onChange={(person) => draft.edit({ person })}
        />
      )}
    </ChangeDialog>
  );
}
