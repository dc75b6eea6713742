import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView, Recorded } from "@/backend";
import { Details } from "@/components/Details";
import { Table } from "@/components/Table";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";

/** Who recorded each fact. Remote sources and signers are in view, the rest one click in. */
export function RecordedFacts({ view }: { view: ExecutionView }): ReactElement | null {
  const { t } = useTranslation();
  if (view.recorded.length === 0) return null;

  const signers = [...view.signers, ...view.votes.map(({ by }) => by)];
  const isSigners = ({ by }: Recorded): boolean => signers.some(({ name }) => name === by);
  const remote = view.recorded.filter(({ at }) => at === null);
  const typed = view.recorded.filter(({ at }) => at !== null);
  const own = typed.filter(isSigners);
  const others = typed.filter((fact) => !isSigners(fact));
  const alone = others.length === view.recorded.length;
  return (
    <div className="stack tight">
      {remote.length > 0 && (
        <>
          <h3 className="eyebrow">{t("signing.recorded.remote")}</h3>
          <Table
            className="small"
            items={remote}
            columns={[
              [t("signing.recorded.what"), ({ what }) => what],
              [t("trace.evidence.source"), ({ by }) => by],
            ]}
          />
        </>
      )}
      {own.length > 0 && (
        <>
          <h3 className="eyebrow">{t("signing.recorded.bySigners")}</h3>
          <RecordedTable facts={own} />
        </>
      )}
      {others.length > 0 && (
        <Details label={t(alone ? "signing.recorded.all" : "signing.recorded.others")}>
          <RecordedTable facts={others} />
        </Details>
      )}
    </div>
  );
}

function RecordedTable({ facts }: { facts: Recorded[] }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const now = useNow();
  return (
    <Table
      className="small"
      items={facts}
      columns={[
        [t("signing.recorded.what"), ({ what }) => what],
        [t("signing.recorded.by"), ({ by }) => by],
        [t("signing.recorded.at"), ({ at }) => at !== null && format.moment(at, now)],
      ]}
    />
  );
}
