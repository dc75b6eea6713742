import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { FindingView } from "@/backend";
import { Details } from "@/components/Details";
import { VERDICT_LOOKS } from "@/components/Status";
import { FindingStatus } from "@/records/executions/FindingStatus";

import { findingId, type Selecting } from "../selection";
import { FindingRow } from "./FindingRow";
import type { FindingGroup } from "./findings";

export interface ProblemSlot {
  /** Under a finding that does not pass. */
  problemAction?: (finding: FindingView) => ReactNode;
}

interface Props extends Selecting, ProblemSlot {
  title: string;
  groups: FindingGroup[];
}

export function Problems({ title, groups, problemAction, ...selecting }: Props): ReactElement {
  return (
    <section>
      <h3 className="eyebrow">{title}</h3>
      <ul className="problems stack tight">
        {groups.map((group) => (
          <li key={findingId(group[0])} data-tone={VERDICT_LOOKS[group[0].verdict].tone}>
            {group.length === 1 ? (
              <>
                <FindingRow finding={group[0]} {...selecting} />
                {problemAction?.(group[0])}
              </>
            ) : (
              <SharedProblem group={group} problemAction={problemAction} {...selecting} />
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}

function SharedProblem({
  group,
  problemAction,
  ...selecting
}: Selecting & ProblemSlot & { group: FindingGroup }): ReactElement {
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
      {together && problemAction?.(first)}
      <Details label={t("checks.sharedBy", { total: group.length })}>
        <ul>
          {group.map((finding) => (
            <li key={findingId(finding)}>
              <FindingRow brief finding={finding} {...selecting} />
              {!together && problemAction?.(finding)}
            </li>
          ))}
        </ul>
      </Details>
    </div>
  );
}
