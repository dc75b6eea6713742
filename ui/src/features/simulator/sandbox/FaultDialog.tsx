import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Radios } from "@/components/Radios";
import { Select } from "@/components/Select";
import { useDraft } from "@/session/useDraft";

import { FAULTS, type Step } from "../scenario";
import type { StepFormProps } from "./stepForm";

const KINDS = [...FAULTS, "none"] as const;

export function FaultDialog({ sandbox, onAdd, onClose }: StepFormProps): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft<{ capability: string; kind: (typeof KINDS)[number]; times: string }>(
    ["sandbox", "fault"],
    { capability: sandbox.capabilities[0]?.value ?? "", kind: "error", times: "" },
  );
  const { capability, kind, times } = draft.value;

  function step(): Step {
    if (kind === "none") return { do: "fault", capability, kind: "error", times: 0 };
    return { do: "fault", capability, kind, times: times === "" ? undefined : Number(times) };
  }

  return (
    <FormDialog
      draft={draft}
      title={t("simulator.fault.title")}
      action={t("simulator.sandbox.add")}
      onSubmit={() => {
        draft.forget();
        onAdd(step());
      }}
      onClose={onClose}
    >
      <Select
        label={t("simulator.fault.capability")}
        value={capability}
        options={sandbox.capabilities}
        onChange={(capability) => draft.edit({ capability })}
      />
      <Radios
        label={t("simulator.fault.kind")}
        options={KINDS.map((value) => ({ value, label: t(`simulator.fault.kinds.${value}`) }))}
        value={kind}
        onChange={(kind) => draft.edit({ kind })}
      />
      {kind !== "none" && (
        <Field
          mayBeEmpty
          label={t("simulator.fault.times")}
          hint={t("simulator.fault.timesHint")}
          inputMode="numeric"
          value={times}
          validate={(typed) =>
            /^([1-9]\d{0,5})?$/.test(typed) ? null : t("simulator.fault.invalid")
          }
          onChange={(times) => draft.edit({ times })}
        />
      )}
    </FormDialog>
  );
}
