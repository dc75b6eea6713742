import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Details } from "@/components/Details";
import { VERDICT_LOOKS, VerdictStatus } from "@/components/Status";

import { findingId, type Selecting } from "../selection";
import { FindingRow } from "./FindingRow";
import type { FindingGroup } from "./findings";

export function Problems({
  groups,
  ...selecting
}: Selecting & { groups: FindingGroup[] }): ReactElement {
  const { t } = useTranslation();
  return (
    <section>
      <h3 className="eyebrow">{t("checks.problems")}</h3>
      <ul className="problems stack tight">
        {groups.map((group) => (
          <li key={findingId(group[0])} data-tone={VERDICT_LOOKS[group[0].verdict].tone}>
            {group.length === 1 ? (
              <FindingRow finding={group[0]} {...selecting} />
            ) : (
              <SharedProblem group={group} {...selecting} />
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

function SharedProblem({ group, ...selecting }: Selecting & { group: FindingGroup }): ReactElement {
  const { t } = useTranslation();
  const [{ verdict, message }] = group;
  return (
    <div className="finding">
      <VerdictStatus verdict={verdict} />
      <p>{message}</p>
      <Details label={t("checks.sharedBy", { total: group.length })}>
        <ul>
          {group.map((finding) => (
            <li key={findingId(finding)}>
              <FindingRow brief finding={finding} {...selecting} />
            </li>
          ))}
        </ul>
      </Details>
    </div>
  );
}
