import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { GasTest, PermitFile } from "@/backend";
import { Button } from "@/components/Button";
import { Section } from "@/components/Section";
import { ReasonChange } from "@/records/ChangeDialog";
import { FieldValue } from "@/records/described/FieldValue";
import { Supplement } from "@/records/described/Supplement";
import type { Values } from "@/records/described/values";
import { type ReadingsRow, ReadingsTable } from "@/records/permits/ReadingsTable";
import { SignaturesAtStake } from "@/records/permits/SignaturesAtStake";
import { NoRecords } from "@/records/Unreadable";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

import { GasTestForm, useGasFields } from "./GasTestForm";

const USUAL_DELAY_MS = 10 * 60_000;

/** A bad reading counts from when it was typed, so a long delay is worth showing. */
function isBackdated(test: GasTest): test is GasTest & { recordedAt: string } {
  return Date.parse(test.recordedAt ?? "") - Date.parse(test.at ?? "") > USUAL_DELAY_MS;
}

export function GasTests({ id, file }: { id: string; file: PermitFile }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow();
  const [recording, setRecording] = useState(false);
  const [voiding, setVoiding] = useState<GasTest | null>(null);
  const { gasTests, may, names } = file;
  const { gases, others } = useGasFields();

  function row(test: GasTest & Values): ReadingsRow {
    const outside = file.badReadings[test.id ?? ""] ?? [];
    return {
      test,
      outside,
      failed: outside.length > 0,
      underPoint: (
        <>
          {test.testedBy !== undefined && (
            <p className="soft small">{names[test.testedBy] ?? test.testedBy}</p>
          )}
          {others
            .filter(({ name, required }) => required || name in test)
            .map((field) => (
              <p key={field.name} className="small">
                <span className="soft">{field.label}:</span>{" "}
                <FieldValue field={field} value={test[field.name]} names={names} />
              </p>
            ))}
        </>
      ),
      underTime: isBackdated(test) && (
        <p className="soft small">
          {t("fieldwork.gas.typedAt", { when: format.moment(test.recordedAt, now) })}
        </p>
      ),
      standing: may.includes("gasTest.void") ? (
        <Button variant="link" onPress={() => setVoiding(test)}>
          {t("fieldwork.void.offer")}
        </Button>
      ) : (
        <Supplement savedBy="gasTest.record" record={test} permitId={id} />
      ),
    };
  }

  return (
    <Section
      title={t("checks.tests.title")}
      action={
        may.includes("gasTest.record") && (
          <Button variant="link" onPress={() => setRecording(true)}>
            {t("fieldwork.gas.offer")}
          </Button>
        )
      }
    >
      {gasTests.length === 0 ? (
        <NoRecords doubtful={file.sourceProblems.length > 0}>{t("fieldwork.gas.none")}</NoRecords>
      ) : (
        <>
          <ReadingsTable gases={gases} rows={gasTests.map(row)} />
          {Object.keys(file.badReadings).length > 0 && (
            <p className="soft small">{t("fieldwork.gas.badStands")}</p>
          )}
        </>
      )}
      {recording && <GasTestForm id={id} file={file} onClose={() => setRecording(false)} />}
      {voiding !== null && (
        <ReasonChange
          draftKey={["void", id, voiding.id]}
          title={t("fieldwork.void.title", {
            test: [voiding.point, voiding.at && format.moment(voiding.at, now)]
              .filter(Boolean)
              .join(", "),
          })}
          action={t("fieldwork.void.action")}
          variant="danger"
          consequence={t("fieldwork.void.consequence")}
          change={(reason) => ({ type: "gasTest.void", id: voiding.id ?? "", reason })}
          onClose={() => setVoiding(null)}
        >
          <SignaturesAtStake permit={id} />
        </ReasonChange>
      )}
    </Section>
  );
}
