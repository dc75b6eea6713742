import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Details } from "@/components/Details";
import { VERDICT_LOOKS } from "@/components/Status";
import { FixButton } from "@/features/fix/FixProvider";

import { findingId, type Selecting } from "../selection";
import { FindingRow } from "./FindingRow";
import type { FindingGroup } from "./findings";
import { FindingStatus } from "./FindingStatus";

export function Problems({
  title,
  groups,
  ...selecting
}: Selecting & { title: string; groups: FindingGroup[] }): ReactElement {
  return (
    <section>
      <h3 className="eyebrow">{title}</h3>
      <ul className="problems stack tight">
        {groups.map((group) => (
          <li key={findingId(group[0])} data-tone={VERDICT_LOOKS[group[0].verdict].tone}>
            {group.length === 1 ? (
              <>
                <FindingRow finding={group[0]} {...selecting} />
                <FixButton finding={group[0]} />
              </>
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
  const [first] = group;
  const together = group.every(
    ({ subject, mend }) =>
      subject === first.subject && JSON.stringify(mend) === JSON.stringify(first.mend),
  );
  return (
    <div className="finding">
      <FindingStatus finding={first} />
      <p>{first.message}</p>
      {together && <FixButton finding={first} />}
      <Details label={t("checks.sharedBy", { total: group.length })}>
        <ul>
          {group.map((finding) => (
            <li key={findingId(finding)}>
              <FindingRow brief finding={finding} {...selecting} />
              {!together && <FixButton finding={finding} />}
            </li>
          ))}
        </ul>
      </Details>
    </div>
  );
}
