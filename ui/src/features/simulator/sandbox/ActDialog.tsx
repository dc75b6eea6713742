import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Select } from "@/components/Select";
import { ROLES } from "@/records/accounts/rules";

import { DECISIONS, editedSite, fieldsOf, type Step } from "../scenario";
import { recordLabel } from "./describe";
import type { StepFormProps } from "./stepForm";

const ACTS = ["check", ...DECISIONS, "ask"] as const;

export function ActDialog({ sandbox: { scenario }, onAdd, onClose }: StepFormProps): ReactElement {
  const { t } = useTranslation();
  const site = editedSite(scenario);
  const [users, permits] = [fieldsOf(site.users), Object.keys(fieldsOf(site.permits))];
  const last = scenario.steps.filter((step) => "permit" in step).at(-1);
  const [act, setAct] = useState<(typeof ACTS)[number]>(last === undefined ? "check" : "approve");
  const [by, setBy] = useState(
    last !== undefined && last.by in users ? last.by : (Object.keys(users)[0] ?? ""),
  );
  const [permit, setPermit] = useState(last?.permit ?? permits[0] ?? "");
  const [text, setText] = useState("");
  const reasoned = act === "reject" || act === "resolve";

  function personLabel(user: string): string {
    const { name, roles } = fieldsOf(users[user]);
    const held = (Array.isArray(roles) ? roles : []).map((role) => {
      const known = ROLES.find((each) => each === role);
      return known === undefined ? role : t(`signIn.role.${known}`);
    });
    return [name ?? user, ...held].filter((part) => typeof part === "string").join(" · ");
  }

  function step(): Step {
    if (act === "ask") return { do: act, text, by };
    return reasoned ? { do: act, permit, by, reason: text } : { do: act, permit, by };
  }

  return (
    <FormDialog
      title={t("simulator.act.title")}
      action={t("simulator.sandbox.add")}
      onSubmit={() => onAdd(step())}
      onClose={onClose}
    >
      <Select
        label={t("simulator.act.who")}
        hint={t("simulator.act.whoHint")}
        value={by}
        options={Object.keys(users).map((value) => ({ value, label: personLabel(value) }))}
        onChange={setBy}
      />
      <Select
        label={t("simulator.act.what")}
        value={act}
        options={ACTS.map((value) => ({ value, label: t(`simulator.act.acts.${value}`) }))}
        onChange={setAct}
      />
      {act !== "ask" && (
        <Select
          label={t("simulator.permit")}
          value={permit}
          options={[...new Set([...permits, permit])].map((value) => ({
            value,
            label: recordLabel(site, "permits", value),
          }))}
          onChange={setPermit}
        />
      )}
      {(reasoned || act === "ask") && (
        <Field
          label={t(reasoned ? "simulator.act.reason" : "simulator.act.text")}
          value={text}
          onChange={setText}
        />
      )}
    </FormDialog>
  );
}
