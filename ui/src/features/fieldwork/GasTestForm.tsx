import "./fieldwork.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Field as Described, GasTest, PermitFile } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { Field } from "@/components/Field";
import { MomentField } from "@/components/MomentField";
import { Notice } from "@/components/Notice";
import { Select } from "@/components/Select";
import { useSettled } from "@/components/useSettled";
import { ChangeDialog, type Closing } from "@/records/ChangeDialog";
import { FieldInputs } from "@/records/described/FieldInputs";
import { askedFields, including, named, useFields, useNeeds } from "@/records/described/kinds";
import { tidied, type Values } from "@/records/described/values";
import { outsideLimits } from "@/records/job/pending";
import type { Keeper } from "@/records/job/useKeeper";
import { PersonPicker, type Picked, picked } from "@/records/people/PersonPicker";
import { pointDue } from "@/records/permits/readings";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";
import { dayOf } from "@/time/wallClock";

/** No listed point is named so, since the register trims their names. */
const ELSEWHERE = " ";

const BETWEEN_KEYS_MS = 600;

const BUMP = "bumpTestedOn";
const HANDLED = ["permitId", "point", "at", "testedBy", BUMP];

export function useGasFields(): Record<"gases" | "others", Described[]> {
  const fields = askedFields(useFields("gasTest"), HANDLED);
  return {
    gases: fields.filter(({ gas }) => gas !== null),
    others: fields.filter(({ gas }) => gas === null),
  };
}

interface Taken {
  listed: string;
  typed: string;
  values: Values;
  /** When the first value was typed. */
  readAt?: string;
  justNow: boolean;
  at?: string;
  /** Left out until the person says. */
  bumped?: boolean;
  tester?: Picked;
}

/** A reading that has waited in a draft was not taken just now. */
function dated(kept: Taken): Taken {
  return kept.justNow && kept.readAt !== undefined
    ? { ...kept, justNow: false, at: kept.readAt }
    : kept;
}

interface Props extends Closing {
  id: string;
  file: Pick<PermitFile, "permit" | "gasTests" | "names">;
  /** At the job, where a reading is kept until the server has it. */
  keeper?: Keeper;
}

/** The point and the time are prefilled, and the last test's tester and detector. A reading never is. */
export function GasTestForm({ id, file, keeper, ...closing }: Props): ReactElement {
  const { t } = useTranslation();
  const { account, site, seesOwn } = useSession();
  const { gasPoints = [], crew = [], work } = file.permit;
  const needs = useNeeds(work);
  const { gases, others } = useGasFields();
  const asksBump = named(useFields("gasTest"), BUMP) !== undefined;
  const now = keeper?.now ?? ((): string => new Date().toISOString());
  const last: (GasTest & Values) | undefined = file.gasTests.find(
    ({ voidedBecause }) => voidedBecause === undefined,
  );
  const instruments = others.filter(({ refers }) => refers !== null).map(({ name }) => name);
  const self =
    account.employeeId === null ? undefined : { id: account.employeeId, name: account.name };
  const lastTester = crew.find(({ employeeId }) => employeeId === last?.testedBy)?.employeeId;
  const draft = useDraft<Taken>(
    ["gasTest", id],
    {
      listed: pointDue(gasPoints, file.gasTests, now()) ?? ELSEWHERE,
      typed: "",
      values: Object.fromEntries(instruments.map((name) => [name, last?.[name] ?? undefined])),
      justNow: true,
      tester: seesOwn ? self : (picked(lastTester, file.names) ?? self),
    },
    dated,
  );
  const { listed, typed, values, readAt, justNow, at, tester } = draft.value;
  // With no time, it is stamped on sending, which is after any bad reading that the register holds.
  const when = justNow ? undefined : at;
  const day = dayOf(when ?? readAt ?? now(), site.timeZone);
  // The last test's record of a bump test holds only for that detector, on that day.
  const bumped =
    draft.value.bumped ??
    (last?.[BUMP] === day && instruments.every((name) => values[name] === last[name]));
  const setValues = (values: Values): void => draft.edit({ values, readAt: readAt ?? now() });
  // Settled, or the "2" of every "20.9" would cry wolf.
  const outside = useSettled(
    gases
      .filter((gas) => outsideLimits(values, [gas]).length > 0)
      .map(({ label }) => label)
      .join(", "),
    BETWEEN_KEYS_MS,
  );

  function test(): GasTest & Values {
    return {
      ...tidied([...gases, ...others], values),
      permitId: id,
      point: listed === ELSEWHERE ? typed.trim() : listed,
      at: when,
      testedBy: tester?.id,
      [BUMP]: bumped ? day : undefined,
    };
  }

  return (
    <ChangeDialog
      {...closing}
      draft={draft}
      title={t("fieldwork.gas.title", { permit: id })}
      action={t("fieldwork.gas.action")}
      warning={
        outside !== "" && (
          <Notice tone="FAILED" role="alert">
            <strong>{t("fieldwork.gas.outside", { gases: outside })}</strong>
          </Notice>
        )
      }
      unready={
        gases.some(({ name }) => values[name] !== undefined)
          ? undefined
          : t("fieldwork.gas.noReading")
      }
      change={() => ({ type: "gasTest.record", test: test() })}
      keep={keeper && (() => keeper.keep({ type: "gasTest.record", test: test() }))}
    >
      {(gasPoints.length > 0 || listed !== ELSEWHERE) && (
        <Select
          label={t("checks.tests.point")}
          value={listed}
          options={[
            // A draft may name a point that the permit no longer lists.
            ...including([], ...gasPoints, ...(listed === ELSEWHERE ? [] : [listed])),
            { value: ELSEWHERE, label: t("fieldwork.gas.elsewhere") },
          ]}
          onChange={(listed) => draft.edit({ listed })}
        />
      )}
      {listed === ELSEWHERE && (
        <Field
          label={t("fieldwork.gas.where")}
          hint={t(gasPoints.length > 0 ? "fieldwork.gas.whereHint" : "fieldwork.gas.noPoints")}
          value={typed}
          onChange={(typed) => draft.edit({ typed })}
        />
      )}
      <div className="gas-readings">
        <FieldInputs
          // A bad reading from an instrument that lacks the other sensors must still be recorded.
          fields={gases.map((gas) => ({ ...gas, required: false }))}
          values={values}
          focus={gases[0]?.name}
          onChange={setValues}
        />
      </div>
      {needs("gasTested") && <p className="soft small">{t("fieldwork.gas.everyGas")}</p>}
      <FieldInputs fields={others} values={values} onChange={setValues} />
      {!seesOwn && (
        <PersonPicker
          label={t("fieldwork.gas.testedBy")}
          value={tester}
          onChange={(tester) => draft.edit({ tester })}
        />
      )}
      <div>
        {asksBump && (
          <Checkbox checked={bumped} onChange={(bumped) => draft.edit({ bumped })}>
            {t("fieldwork.gas.bumped")}
          </Checkbox>
        )}
        <Checkbox checked={justNow} onChange={(justNow) => draft.edit({ justNow })}>
          {t("fieldwork.gas.justNow")}
        </Checkbox>
      </div>
      {!justNow && (
        <MomentField
          isRequired
          label={t("fieldwork.gas.at")}
          value={at}
          onChange={(at) => draft.edit({ at })}
        />
      )}
    </ChangeDialog>
  );
}
