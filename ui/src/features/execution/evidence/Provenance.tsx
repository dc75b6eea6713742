import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { FindingView } from "@/backend";
import { Details } from "@/components/Details";
import { Fact, Facts } from "@/components/Facts";
import { useFormat } from "@/time/useFormat";

export function Provenance({ finding }: { finding: FindingView }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { provenance, evidenceIds } = finding;
  const { person, agentName: agent, agentVersion: version } = provenance;
  return (
    <div className="provenance">
      <Details label={t("trace.provenance.summary", { agent, version, person: person.name })}>
        <Facts>
          <Fact label={t("trace.provenance.person")}>
            {person.name} (<code>{person.user}</code>)
          </Fact>
          <Fact label={t("trace.task.agent")}>
            <code>
              {provenance.agentId}@{version}
            </code>
          </Fact>
          <Fact label={t("trace.provenance.at")}>{format.exact(provenance.at)}</Fact>
          <Fact label={t("trace.evidence.title")}>
            {evidenceIds.length === 0 ? t("execution.permit.noneRead") : evidenceIds.join(", ")}
          </Fact>
          <Fact label={t("trace.provenance.knowledge")}>
            <code>{provenance.knowledgeVersion}</code>
          </Fact>
          <Fact label={t("trace.provenance.policy")}>
            <code>{provenance.policyVersion}</code>
          </Fact>
          <Fact label={t("trace.provenance.evaluator")}>{provenance.evaluator}</Fact>
        </Facts>
      </Details>
    </div>
  );
}
