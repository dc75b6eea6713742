import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { SandboxSource } from "@/backend";
import { FormDialog } from "@/components/FormDialog";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Radios } from "@/components/Radios";
import { Select } from "@/components/Select";
import { PersonPicker, type Picked } from "@/records/people/PersonPicker";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";
import { useFormat } from "@/time/useFormat";

import { PermitChoice } from "../PermitChoice";
import { useSimulating } from "../SimulatorProvider";

const SOURCES = ["sample", "execution", "permit"] as const;
const LATEST_EXECUTIONS = 50;

interface Props {
  offered: { execution?: string; permit?: string };
  onClose: () => void;
}

export function StartDialog({ offered, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const { ask, mayRead } = useSession();
  const { sandbox } = useSimulating();
  const sources = SOURCES.filter((source) => mayRead || source === "sample");
  const [type, setType] = useState<(typeof SOURCES)[number]>(
    sources.find((source) => source !== "sample" && offered[source] !== undefined) ?? "sample",
  );
  const [execution, setExecution] = useState(offered.execution ?? "");
  const [permit, setPermit] = useState(offered.permit ?? "");
  const [people, setPeople] = useState<Picked[]>([]);

  const copy = useMutation({
    mutationFn: async () => {
      if (type !== "sample" && { execution, permit }[type] === "") {
        throw new Error(t("common.chooseOne"));
      }
      const from = {
        sample: { type: "sample" },
        execution: { type: "execution", execution },
        permit: { type: "permit", permit, people: people.map(({ id }) => id) },
      } satisfies Record<string, SandboxSource>;
      return ask({ type: "sandbox", from: from[type] });
    },
    onSuccess: (copied) => {
      sandbox.start(copied);
      onClose();
    },
  });

  return (
    <FormDialog
      title={t("simulator.start.title")}
      action={t("simulator.start.action")}
      progress={copy}
      onSubmit={() => copy.mutate()}
      onClose={onClose}
    >
      <Radios
        label={t("simulator.start.from")}
        options={sources.map((value) => ({ value, label: t(`simulator.start.source.${value}`) }))}
        value={type}
        onChange={setType}
      />
      {type === "execution" && <ExecutionChoice value={execution} onChange={setExecution} />}
      {type === "permit" && (
        <>
          <PermitChoice value={permit} onChange={setPermit} />
          <PersonPicker
            mayBeEmpty
            label={t("simulator.start.people")}
            hint={t("simulator.start.peopleHint")}
            onChange={(person) => {
              if (person !== undefined) {
                setPeople([...people.filter(({ id }) => id !== person.id), person]);
              }
            }}
          />
          {people.length > 0 && <p>{people.map(({ name }) => name).join(", ")}</p>}
        </>
      )}
      {sandbox.open !== null && <Notice tone="UNKNOWN">{t("simulator.start.replaces")}</Notice>}
    </FormDialog>
  );
}

function ExecutionChoice({
  value,
  onChange,
}: {
  value: string;
  onChange: (execution: string) => void;
}): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const latest = useAnswer({ type: "search", filter: {}, before: null, limit: LATEST_EXECUTIONS });
  const options = (latest.data?.rows ?? []).map((row) => ({
    value: row.executionId,
    label: [row.permitId, format.dateTime(row.startedAt), row.outcome].join(" · "),
  }));
  if (options.every((option) => option.value !== value)) {
    options.unshift({ value, label: value === "" ? t("simulator.choose") : value });
  }
  return (
    <>
      <Select
        label={t("simulator.start.execution")}
        hint={t("simulator.start.executionHint")}
        value={value}
        options={options}
        onChange={onChange}
      />
      <ErrorNotice error={latest.error} />
    </>
  );
}
