import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { GasTestView } from "@/backend";
import { Status } from "@/components/Status";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

import { Reading } from "../permits/Reading";
import { GASES, UNITS } from "./gas";

interface Props {
  tests: GasTestView[];
  /** They are an earlier check's, so none is called current. */
  past?: boolean;
}

export function GasTests({ tests, past = false }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow();
  const current = past ? "checks.past.current" : "checks.tests.current";
  const missing = <span className="soft">{t("checks.noReading")}</span>;

  return (
    <table className="table small readings" aria-label={t("checks.tests.title")}>
      <thead>
        <tr>
          <th scope="col">{t("checks.tests.point")}</th>
          <th scope="col">{t("checks.tests.at")}</th>
          {GASES.map((gas) => (
            <th scope="col" key={gas}>
              {t(`checks.gas.${gas}`)}
            </th>
          ))}
          <th scope="col">{t("checks.tests.standing")}</th>
        </tr>
      </thead>
      <tbody>
        {tests.map((test, index) => (
          <tr key={index}>
            <th scope="row">{test.point ?? t("common.unreadable")}</th>
            <td>{test.at === null ? t("common.unreadable") : format.moment(test.at, now)}</td>
            {GASES.map((gas) => (
              <td key={gas} data-label={t(`checks.gas.${gas}`)}>
                {test[gas] === null ? (
                  missing
                ) : (
                  <Reading outside={test.outside.includes(gas)}>
                    {format.number(test[gas]) + UNITS[gas]}
                  </Reading>
                )}
              </td>
            ))}
            <td>
              {test.failed && <Status tone="FAILED">{t("checks.tests.failed")}</Status>}
              <p>
                {test.voidedBecause === null
                  ? t(test.current ? current : "checks.tests.superseded")
                  : t("checks.tests.voided", { reason: test.voidedBecause })}
              </p>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
