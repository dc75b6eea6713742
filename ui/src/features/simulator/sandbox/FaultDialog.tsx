import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Radios } from "@/components/Radios";
import { Select } from "@/components/Select";

import { FAULTS, type Step } from "../scenario";
import type { StepFormProps } from "./stepForm";

const KINDS = [...FAULTS, "none"] as const;

export function FaultDialog({ sandbox, onAdd, onClose }: StepFormProps): ReactElement {
  const { t } = useTranslation();
  const [capability, setCapability] = useState(sandbox.capabilities[0]?.value ?? "");
  const [kind, setKind] = useState<(typeof KINDS)[number]>("error");
  const [times, setTimes] = useState("");

  function step(): Step {
    if (kind === "none") return { do: "fault", capability, kind: "error", times: 0 };
    return { do: "fault", capability, kind, times: times === "" ? undefined : Number(times) };
  }

  return (
    <FormDialog
      title={t("simulator.fault.title")}
      action={t("simulator.sandbox.add")}
      onSubmit={() => onAdd(step())}
      onClose={onClose}
    >
      <Select
        label={t("simulator.fault.capability")}
        value={capability}
        options={sandbox.capabilities}
        onChange={setCapability}
      />
      <Radios
        label={t("simulator.fault.kind")}
        options={KINDS.map((value) => ({ value, label: t(`simulator.fault.kinds.${value}`) }))}
        value={kind}
        onChange={setKind}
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
          onChange={setTimes}
        />
      )}
    </FormDialog>
  );
}
