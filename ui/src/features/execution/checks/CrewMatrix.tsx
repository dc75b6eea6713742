import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { CrewMember, FindingView } from "@/backend";
import { findingTitle } from "@/records/executions/finding";
import { FindingStatus } from "@/records/executions/FindingStatus";

import type { Selecting } from "../selection";
import { Basis } from "./Basis";
import { FindingButton } from "./FindingButton";
import type { CrewTable } from "./findings";

export function CrewMatrix({
  tables,
  crew,
  ...selecting
}: Selecting & { tables: CrewTable[]; crew: CrewMember[] }): ReactElement {
  const { t } = useTranslation();
  return (
    <section className="crew">
      <h3 className="visually-hidden">{t("checks.crew")}</h3>
      {tables.map(({ people, rows }) => (
        <table className="table" key={people[0]?.employeeId} aria-label={t("checks.crew")}>
          <thead>
            <tr>
              <th scope="col">
                <span className="eyebrow">{t("checks.crew")}</span>
              </th>
              {people.map(({ employeeId, name, roles }) => (
                <th scope="col" key={employeeId}>
                  <strong>{name ?? employeeId}</strong>{" "}
                  {crew.some((member) => member.employeeId === employeeId) || crew.length === 0
                    ? roles.join(", ")
                    : t("checks.offCrew")}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ rule, cells }) => (
              <tr key={rule.rule}>
                <th scope="row">
                  {rule.health ? t("checks.private.title") : rule.title} <Basis finding={rule} />
                </th>
                {cells.map((finding, column) => (
                  <Cell key={column} finding={finding} {...selecting} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      ))}
    </section>
  );
}

function Cell({
  finding,
  ...selecting
}: Selecting & { finding: FindingView | null }): ReactElement {
  const { t } = useTranslation();
  return (
    <td>
      {finding === null ? (
        <span className="crew-cell soft">
          <span aria-hidden="true">–</span>
          <span className="visually-hidden">{t("checks.notApplicable")}</span>
        </span>
      ) : (
        <FindingButton className="crew-cell" finding={finding} {...selecting}>
          <span className="visually-hidden">{findingTitle(finding)}: </span>
          <FindingStatus finding={finding} />
        </FindingButton>
      )}
    </td>
  );
}
