import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Notice } from "@/components/Notice";
import { Paged } from "@/components/Paged";
import { veiled } from "@/records/executions/veil";

import { findingId, type Selecting } from "../selection";
import { FindingRow } from "./FindingRow";

/** What agents said that proves nothing: notices, favourable inferences and consensus. */
export function Opinions({
  view,
  ...selecting
}: Selecting & { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const { notices, consensus } = view;
  const inferences = veiled(view.findings).filter(
    ({ inference, verdict }) => inference && verdict === "PASS",
  );
  return (
    <>
      {notices.length > 0 && (
        <section>
          <h3 className="eyebrow">{t("checks.notices")}</h3>
          <Paged items={notices} size={5}>
            {(page) => (
              <ul className="stack tight">
                {page.map(({ evidenceId, agentName, message }) => (
                  <li key={evidenceId}>
                    <Notice tone="NORMAL">
                      <strong>{agentName}:</strong> {message}
                    </Notice>
                  </li>
                ))}
              </ul>
            )}
          </Paged>
        </section>
      )}
      {inferences.length > 0 && (
        <section>
          <h3 className="eyebrow">{t("checks.inference.title")}</h3>
          <p className="soft small">{t("checks.inference.meaning")}</p>
          <Paged items={inferences} size={10}>
            {(page) => (
              <ul className="findings">
                {page.map((finding) => (
                  <li key={findingId(finding)}>
                    <FindingRow finding={finding} {...selecting} />
                  </li>
                ))}
              </ul>
            )}
          </Paged>
        </section>
      )}
      {consensus.length > 0 && (
        <section>
          <h3 className="eyebrow">{t("checks.consensus")}</h3>
          <ul className="stack tight">
            {consensus.map(({ id, message }) => (
              <li key={id}>{message}</li>
            ))}
          </ul>
          <p className="soft small">{t("checks.consensusMeaning")}</p>
        </section>
      )}
    </>
  );
}
