import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Select } from "@/components/Select";
import { ROLES } from "@/records/accounts/rules";
import { useDraft } from "@/session/useDraft";

import { DECISIONS, editedSite, fieldsOf, type Step } from "../scenario";
import { recordLabel } from "./describe";
import type { StepFormProps } from "./stepForm";

const ACTS = ["check", ...DECISIONS, "ask"] as const;

interface Acting {
  act: (typeof ACTS)[number];
  by: string;
  permit: string;
  text: string;
}

export function ActDialog({ sandbox: { scenario }, onAdd, onClose }: StepFormProps): ReactElement {
  const { t } = useTranslation();
  const site = editedSite(scenario);
  const [users, permits] = [fieldsOf(site.users), Object.keys(fieldsOf(site.permits))];
  const last = scenario.steps.filter((step) => "permit" in step).at(-1);
  const draft = useDraft<Acting>(["sandbox", "act"], {
    act: last === undefined ? "check" : "approve",
    by: last !== undefined && last.by in users ? last.by : (Object.keys(users)[0] ?? ""),
    permit: last?.permit ?? permits[0] ?? "",
    text: "",
  });
  const { act, by, permit, text } = draft.value;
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
      draft={draft}
      title={t("simulator.act.title")}
      action={t("simulator.sandbox.add")}
      onSubmit={() => {
        draft.forget();
        onAdd(step());
      }}
      onClose={onClose}
    >
      <Select
        label={t("simulator.act.who")}
        hint={t("simulator.act.whoHint")}
        value={by}
        options={Object.keys(users).map((value) => ({ value, label: personLabel(value) }))}
        onChange={(by) => draft.edit({ by })}
      />
      <Select
        label={t("simulator.act.what")}
        value={act}
        options={ACTS.map((value) => ({ value, label: t(`simulator.act.acts.${value}`) }))}
        onChange={(act) => draft.edit({ act })}
      />
      {act !== "ask" && (
        <Select
          label={t("simulator.permit")}
          value={permit}
          options={[...new Set([...permits, permit])].map((value) => ({
            value,
            label: recordLabel(site, "permits", value),
          }))}
          onChange={(permit) => draft.edit({ permit })}
        />
      )}
      {(reasoned || act === "ask") && (
        <Field
          label={t(reasoned ? "simulator.act.reason" : "simulator.act.text")}
          value={text}
          onChange={(text) => draft.edit({ text })}
        />
      )}
    </FormDialog>
  );
}
