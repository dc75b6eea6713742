import "./fieldwork.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { GasTest, PermitFile } from "@/backend";
import { Button } from "@/components/Button";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { ReasonChange } from "@/records/ChangeDialog";
import { Reading } from "@/records/permits/Reading";
import { GASES, UNITS } from "@/records/permits/readings";
import { NoRecords, Unreadable } from "@/records/Unreadable";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

import { GasTestForm } from "./GasTestForm";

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
  const outside = (test: GasTest): string[] => file.badReadings[test.id ?? ""] ?? [];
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
          <table className="table readings gas-tests">
            <thead>
              <tr>
                <th scope="col">{t("checks.tests.point")}</th>
                <th scope="col">{t("checks.tests.at")}</th>
                {GASES.map((gas) => (
                  <th key={gas} scope="col">
                    {t(`checks.gas.${gas}`)} {UNITS[gas]}
                  </th>
                ))}
                <td />
              </tr>
            </thead>
            <tbody>
              {gasTests.map((test, index) => (
                <tr key={test.id ?? index} data-voided={test.voidedBecause !== undefined}>
                  <th scope="row">
                    {test.point ?? <Unreadable />}
                    {outside(test).length > 0 && (
                      <p className="small">
                        <Status tone="FAILED">{t("checks.tests.failed")}</Status>
                      </p>
                    )}
                    {test.testedBy !== undefined && (
                      <p className="soft small">{names[test.testedBy] ?? test.testedBy}</p>
                    )}
                    {test.o2Cause !== undefined && <p className="small">{test.o2Cause}</p>}
                  </th>
                  <td>
                    {test.at === undefined ? <Unreadable /> : format.moment(test.at, now)}
                    {isBackdated(test) && (
                      <p className="soft small">
                        {t("fieldwork.gas.typedAt", { when: format.moment(test.recordedAt, now) })}
                      </p>
                    )}
                  </td>
                  {GASES.map((gas) => (
                    <td
                      key={gas}
                      className="reading"
                      data-label={`${t(`checks.gas.${gas}`)} ${UNITS[gas]}`}
                    >
                      {test[gas] === undefined ? (
                        <span className="soft small">{t("checks.noReading")}</span>
                      ) : (
                        <Reading outside={outside(test).includes(gas)}>
                          {format.number(test[gas])}
                        </Reading>
                      )}
                    </td>
                  ))}
                  <td>
                    {test.voidedBecause !== undefined
                      ? t("checks.tests.voided", { reason: test.voidedBecause })
                      : may.includes("gasTest.void") && (
                          <Button variant="link" onPress={() => setVoiding(test)}>
                            {t("fieldwork.void.offer")}
                          </Button>
                        )}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
          {Object.keys(file.badReadings).length > 0 && (
            <p className="soft small">{t("fieldwork.gas.badStands")}</p>
          )}
        </>
      )}
      {recording && <GasTestForm id={id} file={file} onClose={() => setRecording(false)} />}
      {voiding !== null && (
        <ReasonChange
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
        />
      )}
    </Section>
  );
}
