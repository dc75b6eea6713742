import "./signatures.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Icon } from "@/components/Icon";
import { useCutOff } from "@/session/LiveUpdates";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

/** Who has signed, and an empty place for each signature still wanted. */
export function Signatures({ view }: { view: ExecutionView }): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow();
  const current = useCutOff() === null;
  const { votes, approvalsRequired: total } = view;
  const wanted = view.state === "WAITING_APPROVAL" ? Math.max(0, total - votes.length) : 0;
  // The last places are theirs.
  const owed = view.capacities.filter(({ signed }) => !signed);
  if (votes.length + wanted === 0) return null;

  return (
    <ul className="signatures" aria-label={t("signing.signatures")}>
      {votes.map(({ by, at }) => (
        <li key={by.user}>
          <strong>
            <Icon name="check" />
            {by.name}
          </strong>
          <span className="soft">{t("signing.signedAt", { when: format.moment(at, now) })}</span>
        </li>
      ))}
      {Array.from({ length: wanted }, (_, index) => {
        const capacity = owed[index - wanted + owed.length];
        const yours = index === 0 && view.actions.approve && current;
        return (
          <li key={index} data-wanted={yours ? "you" : "other"}>
            <strong>{t("signing.slot", { place: votes.length + index + 1, total })}</strong>
            {capacity !== undefined && (
              <span>
                {capacity.label}: {capacity.names.join(", ")}
              </span>
            )}
            <span className="soft">{yours ? t("signing.youMaySign") : t("signing.awaited")}</span>
          </li>
        );
      })}
    </ul>
  );
}
