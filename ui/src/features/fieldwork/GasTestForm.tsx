import "./fieldwork.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { GasTest, PermitFile } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { Field } from "@/components/Field";
import { MomentField } from "@/components/MomentField";
import { Select } from "@/components/Select";
import { useLanguage } from "@/i18n";
import { ChangeDialog, type Closing } from "@/records/ChangeDialog";
import { PersonPicker } from "@/records/people/PersonPicker";
import { needsGasTests } from "@/records/permits/draft";
import { GASES, parseReading, pointDue, UNITS } from "@/records/permits/readings";
import { useSession } from "@/session/SessionProvider";
import { dayOf } from "@/time/wallClock";

/** No listed point is named so, since the register trims their names. */
const ELSEWHERE = " ";

/** The point, the time and the tester are prefilled. A reading never is. */
export function GasTestForm({
  id,
  file,
  ...closing
}: Closing & { id: string; file: PermitFile }): ReactElement {
  const { t } = useTranslation();
  const language = useLanguage();
  const { account, site } = useSession();
  const { gasPoints = [], work = [] } = file.permit;
  const [listed, setListed] = useState(pointDue(gasPoints, file.gasTests) ?? ELSEWHERE);
  const [typed, setTyped] = useState("");
  const [readings, setReadings] = useState({ o2: "", lel: "", h2s: "", co: "" });
  const [cause, setCause] = useState("");
  const [justNow, setJustNow] = useState(true);
  const [at, setAt] = useState<string>();
  const [bumped, setBumped] = useState(false);
  const [tester, setTester] = useState(
    account.employeeId === null ? undefined : { id: account.employeeId, name: account.name },
  );

  function test(): GasTest {
    // With no time, the register stamps its own, which is after any bad reading that it holds.
    const when = justNow ? undefined : at;
    return {
      permitId: id,
      point: listed === ELSEWHERE ? typed.trim() : listed,
      at: when,
      ...Object.fromEntries(GASES.map((gas) => [gas, parseReading(readings[gas], language)])),
      o2Cause: cause.trim() === "" ? undefined : cause.trim(),
      testedBy: tester?.id,
      bumpTestedOn: bumped ? dayOf(when ?? new Date().toISOString(), site.timeZone) : undefined,
    };
  }

  return (
    <ChangeDialog
      {...closing}
      title={t("fieldwork.gas.title", { permit: id })}
      action={t("fieldwork.gas.action")}
      change={() => ({ type: "gasTest.record", test: test() })}
    >
      {gasPoints.length > 0 && (
        <Select
          label={t("checks.tests.point")}
          value={listed}
          options={[
            ...gasPoints.map((value) => ({ value, label: value })),
            { value: ELSEWHERE, label: t("fieldwork.gas.elsewhere") },
          ]}
          onChange={setListed}
        />
      )}
      {listed === ELSEWHERE && (
        <Field
          label={t("fieldwork.gas.where")}
          hint={t(gasPoints.length > 0 ? "fieldwork.gas.whereHint" : "fieldwork.gas.noPoints")}
          value={typed}
          onChange={setTyped}
        />
      )}
      <div className="columns gas-readings">
        {GASES.map((gas) => (
          <Field
            key={gas}
            label={`${t(`checks.gas.${gas}`)} (${UNITS[gas]})`}
            optional={UNITS[gas] === "ppm" && !needsGasTests(work)}
            // A bad reading from a detector that lacks these sensors must still be recorded.
            mayBeEmpty={UNITS[gas] === "ppm" && !work.includes("CONFINED_SPACE")}
            autoFocus={gas === "o2"}
            autoComplete="off"
            inputMode="decimal"
            value={readings[gas]}
            validate={(text) =>
              text !== "" && parseReading(text, language) === undefined
                ? t("fieldwork.gas.notANumber")
                : null
            }
            onChange={(text) => setReadings({ ...readings, [gas]: text })}
          />
        ))}
      </div>
      {needsGasTests(work) && <p className="soft small">{t("fieldwork.gas.everyGas")}</p>}
      <Field optional label={t("fieldwork.gas.cause")} value={cause} onChange={setCause} />
      <PersonPicker label={t("fieldwork.gas.testedBy")} value={tester} onChange={setTester} />
      <div>
        <Checkbox checked={bumped} onChange={setBumped}>
          {t("fieldwork.gas.bumped")}
        </Checkbox>
        <Checkbox checked={justNow} onChange={setJustNow}>
          {t("fieldwork.gas.justNow")}
        </Checkbox>
      </div>
      {!justNow && (
        <MomentField isRequired label={t("fieldwork.gas.at")} value={at} onChange={setAt} />
      )}
    </ChangeDialog>
  );
}
