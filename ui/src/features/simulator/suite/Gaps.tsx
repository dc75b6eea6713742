import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Gap } from "@/backend";
import { Status } from "@/components/Status";

export function Gaps({ gaps }: { gaps: Gap[] }): ReactElement {
  const { t } = useTranslation();
  const seen = (yes: boolean): ReactElement =>
    yes ? (
      <Status tone="NORMAL" icon="check">
        {t("simulator.gaps.seen")}
      </Status>
    ) : (
      <Status tone="UNKNOWN">{t("simulator.gaps.never")}</Status>
    );
  return (
    <div className="card padded stack tight">
      <h2>{t("simulator.gaps.title", { total: gaps.length })}</h2>
      <p className="soft">
        {t(gaps.length === 0 ? "simulator.gaps.none" : "simulator.gaps.about")}
      </p>
      {gaps.length > 0 && (
        <table className="table">
          <thead>
            <tr>
              <th scope="col">{t("simulator.gaps.rule")}</th>
              <th scope="col">{t("simulator.gaps.passing")}</th>
              <th scope="col">{t("simulator.gaps.failing")}</th>
            </tr>
          </thead>
          <tbody>
            {gaps.map(({ rule, title, passed, failed }) => (
              <tr key={rule}>
                <th scope="row">
                  {title} <code className="soft">{rule}</code>
                </th>
                <td>{seen(passed)}</td>
                <td>{seen(failed)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </div>
  );
}
