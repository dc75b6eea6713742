import type { ReactElement } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import type { RecordKind } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/Notice";
import { Section } from "@/components/Section";
import { askedFields, named, ownerField } from "@/records/described/kinds";
import { useSession } from "@/session/SessionProvider";

import { type ImportJob, MOST_MEGABYTES } from "./useImport";
import { useSheetKinds } from "./useSheetKinds";

const ENDINGS = [".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".xml", ".zip", ".htm", ".html"];

export function ChooseFile({ job }: { job: ImportJob }): ReactElement {
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const kinds = useSheetKinds().filter(
    ({ name }) => name !== "area" || mayChange.includes("area.save"),
  );

  function holds(kind: RecordKind): string {
    if (kind.name === "area") return t("imports.holds.areas");
    if (!kind.plain || kind.of === null) return t("imports.holds.employees");
    if (kind.fields.some(({ holds }) => holds === "course")) return t("imports.holds.courses");
    const labels = askedFields(kind.fields, [ownerField(kind)]).map(({ label }) => label);
    const owner =
      kind.of === "plant" ? named(kind.fields, "id")?.label : t(`imports.holds.${kind.of}`);
    return [owner, ...labels].join(" · ");
  }

  return (
    <Section title={t("imports.choose")}>
      <div className="stack">
        <p>{t("imports.chooseHint", { most: MOST_MEGABYTES })}</p>
        <div className="import-kinds">
          {kinds.map((kind, index) => (
            <FileTrigger
              key={kind.plural}
              acceptedFileTypes={ENDINGS}
              onSelect={(files) => files?.[0] && job.open(kind.plural, files[0])}
            >
              <Button variant="choice" isDisabled={job.opening.isPending}>
                <strong>
                  {index + 1}. {kind.title}…
                </strong>
                <span className="soft">{holds(kind)}</span>
              </Button>
            </FileTrigger>
          ))}
        </div>
        <ErrorNotice error={job.opening.error} />
      </div>
    </Section>
  );
}
