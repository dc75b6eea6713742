import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { JsonValue, PermitFile } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { Field } from "@/components/Field";
import { MomentField } from "@/components/MomentField";
import { Notice } from "@/components/Notice";
import { Radios } from "@/components/Radios";
import { ChangeDialog, type Closing, ReasonChange } from "@/records/ChangeDialog";
import { FieldInputs } from "@/records/described/FieldInputs";
import { useFields } from "@/records/described/kinds";
import { tidied, type Values } from "@/records/described/values";
import { useJob } from "@/records/job/useJob";
import { type Picked, PersonPicker } from "@/records/people/PersonPicker";
import { standingAlerts } from "@/records/permits/standing";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";

export interface LifeProps<File = PermitFile> extends Closing {
  id: string;
  file: File;
}

export function CancelDialog({ id, onClose }: LifeProps): ReactElement {
  const { t } = useTranslation();
  return (
    <ReasonChange
      draftKey={["cancel", id]}
      title={t("permit.cancel.title", { permit: id })}
      action={t("permit.cancel.action")}
      variant="danger"
      consequence={t("permit.cancel.consequence")}
      change={(reason) => ({ type: "workPermit.cancel", id, reason })}
      onClose={onClose}
    />
  );
}

export function HandOverDialog({
  id,
  file,
  onClose,
  onNewCrew,
}: LifeProps & { onNewCrew: () => void }): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft<{ crew: "same" | "new"; to?: Picked; note: string }>(["handOver", id], {
    crew: "same",
    note: "",
  });
  const { crew, to, note } = draft.value;
  const same = crew === "same";
  const alerts = same ? standingAlerts(file.alerts) : [];
  // The tick is one person's, for the alerts as they read then. It goes if either changes.
  const shown = JSON.stringify([to?.id, alerts.map((alert) => [alert.id, alert.message])]);
  const [tickedFor, setTickedFor] = useState<string | null>(null);
  const ticked = tickedFor === shown;
  const offered = file.may.includes("workPermit.handBack")
    ? (["same", "new"] as const)
    : (["same"] as const);
  return (
    <ChangeDialog
      draft={draft}
      title={t("permit.handOver.title", { permit: id })}
      action={t(same ? "permit.handOver.action" : "permit.handOver.newAction")}
      change={() =>
        same
          ? { type: "workPermit.handOver", id, to: to?.id ?? "", note: note.trim() }
          : { type: "workPermit.handBack", id, complete: false }
      }
      after={alerts
        .filter(({ acknowledgedBy }) => acknowledgedBy === null)
        .map((alert) => ({ type: "alert.acknowledge", id: alert.id }))}
      unready={alerts.length > 0 && !ticked ? t("permit.handOver.unticked") : undefined}
      onSaved={same ? onClose : onNewCrew}
      onClose={onClose}
    >
      <Radios
        label={t("permit.handOver.who")}
        options={offered.map((value) => ({ value, label: t(`permit.handOver.${value}`) }))}
        value={crew}
        onChange={(crew) => draft.edit({ crew })}
      />
      {same ? (
        <>
          <PersonPicker
            label={t("permit.handOver.to")}
            value={to}
            onChange={(to) => draft.edit({ to })}
          />
          <Field
            multiline
            label={t("permit.handOver.note")}
            value={note}
            onChange={(note) => draft.edit({ note })}
          />
          {alerts.length > 0 && (
            <fieldset className="stack tight">
              <legend>{t("watch.place.permit")}</legend>
              {alerts.map((alert) => (
                <Notice key={alert.id} tone={alert.tone}>
                  <strong>{alert.title}.</strong> {alert.message}
                </Notice>
              ))}
              <Checkbox checked={ticked} onChange={(on) => setTickedFor(on ? shown : null)}>
                {t("permit.handOver.acknowledges", {
                  name: to?.name ?? t("permit.handOver.whoever"),
                })}
              </Checkbox>
            </fieldset>
          )}
        </>
      ) : (
        <p>{t("permit.handOver.newConsequence")}</p>
      )}
    </ChangeDialog>
  );
}

export function ExtendDialog({ id, file, onClose }: LifeProps): ReactElement {
  const { t } = useTranslation();
  const { timeZone } = useSession().site;
  const { extendTo, endsAt } = file.permit;
  const draft = useDraft(["extend", id], { end: extendTo ?? endsAt });
  const { end } = draft.value;
  return (
    <ChangeDialog
      draft={draft}
      title={t("permit.extend.title", { permit: id })}
      action={t("permit.extend.action")}
      change={() => ({ type: "workPermit.extend", id, endsAt: end ?? null })}
      other={
        extendTo === undefined
          ? undefined
          : {
              action: t("permit.extend.withdraw"),
              change: () => ({ type: "workPermit.extend", id, endsAt: null }),
            }
      }
      onClose={onClose}
    >
      <p>{t("permit.extend.consequence")}</p>
      <MomentField
        isRequired
        label={t("permit.extend.end")}
        value={end}
        onChange={(end) => draft.edit({ end })}
      />
      <p className="soft small">{t("permit.siteTime", { timeZone })}</p>
    </ChangeDialog>
  );
}

export function HandBackDialog({
  id,
  file,
  onClose,
}: LifeProps<Pick<PermitFile, "permit">>): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft<{ state?: "complete" | "incomplete"; values?: Values }>(
    ["handBack", id],
    {},
  );
  const { state, values = file.permit } = draft.value;
  const fields = useFields("workPermit")
    .filter(({ atHandBack }) => atHandBack)
    .map((field) => ({ ...field, required: true }));
  return (
    <ChangeDialog
      draft={draft}
      title={t("permit.handBack.title", { permit: id })}
      action={t("permit.handBack.action")}
      change={() => ({
        type: "workPermit.handBack",
        id,
        complete: state === "complete",
        fields: tidied(fields, values) as Record<string, JsonValue>,
      })}
      onClose={onClose}
    >
      <p>{t("permit.handBack.consequence")}</p>
      <Radios
        label={t("permit.state.label")}
        options={(["complete", "incomplete"] as const).map((value) => ({
          value,
          label: t(`permit.state.${value}`),
        }))}
        value={state}
        onChange={(state) => draft.edit({ state })}
      />
      <FieldInputs fields={fields} values={values} onChange={(values) => draft.edit({ values })} />
    </ChangeDialog>
  );
}

export function CloseDialog({ id, onClose }: LifeProps): ReactElement {
  const { t } = useTranslation();
  const owners = (useJob(id).job?.locks ?? []).map(({ name, employeeId, permitId }) =>
    permitId === id ? (name ?? employeeId) : `${name ?? employeeId} (${permitId})`,
  );
  return (
    <ChangeDialog
      title={t("permit.close.title", { permit: id })}
      action={t("permit.close.action")}
      change={() => ({ type: "workPermit.close", id })}
      onClose={onClose}
    >
      {owners.length > 0 && (
        <Notice tone="UNKNOWN" icon="lock">
          {t("permit.close.locks", { names: owners.join(", ") })}
        </Notice>
      )}
      <p>{t("permit.close.consequence")}</p>
    </ChangeDialog>
  );
}

interface Paper {
  form: string;
  signedBy: string;
  state?: "ongoing" | "complete" | "incomplete";
}

export function PaperDialog({ id, onClose }: LifeProps): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft<Paper>(["paper", id], { form: "", signedBy: "" });
  const { form, signedBy, state } = draft.value;
  return (
    <ChangeDialog
      draft={draft}
      title={t("permit.recordPaper.title", { permit: id })}
      action={t("permit.recordPaper.action")}
      change={() => ({
        type: "workPermit.recordPaper",
        id,
        form: form.trim(),
        signedBy: signedBy.trim(),
        complete: state === "ongoing" ? null : state === "complete",
      })}
      onClose={onClose}
    >
      <Field
        autoFocus
        label={t("permit.recordPaper.form")}
        value={form}
        onChange={(form) => draft.edit({ form })}
      />
      <Field
        label={t("permit.recordPaper.signedBy")}
        value={signedBy}
        onChange={(signedBy) => draft.edit({ signedBy })}
      />
      <Radios
        label={t("permit.state.label")}
        options={(["ongoing", "complete", "incomplete"] as const).map((value) => ({
          value,
          label: t(`permit.state.${value}`),
        }))}
        value={state}
        onChange={(state) => draft.edit({ state })}
      />
      <p>{t("permit.recordPaper.consequence")}</p>
    </ChangeDialog>
  );
}
