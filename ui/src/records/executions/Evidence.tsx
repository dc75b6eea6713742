import "./evidence.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { EvidenceView } from "@/backend";
import { Details } from "@/components/Details";
import { Fact, Facts } from "@/components/Facts";
import { Json } from "@/components/Json";
import { Notice } from "@/components/Notice";
import { Status } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

interface Props {
  evidence: EvidenceView;
  /** The person asked for this read, or for a finding on its grounds. Otherwise health data waits. */
  opened?: boolean;
}

/** One read: what it returned, and where, when and for whom it was made. */
export function Evidence({ evidence, opened = false }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { connected, official, endedAt, onBehalfOf, readBy } = evidence;
  const source = connected
    ? t("trace.evidence.connected", { source: evidence.source })
    : evidence.source;
  const withheld = evidence.health && !opened && evidence.records.length > 0;
  return (
    <div className="evidence">
      <h3>{evidence.title}</h3>
      {evidence.distrust !== null && (
        <Notice tone="UNKNOWN">
          <strong>{t("trace.evidence.distrusted")}</strong> {evidence.distrust}
        </Notice>
      )}
      {withheld ? (
        <Details lazy label={t("checks.private.records")}>
          <Records evidence={evidence} />
        </Details>
      ) : (
        <Records evidence={evidence} />
      )}
      <Facts>
        {source !== null && (
          <Fact label={t("trace.evidence.source")}>
            {t(official ? "trace.evidence.official" : "trace.evidence.unofficial", { source })}
          </Fact>
        )}
        {endedAt !== null && <Fact label={t("trace.evidence.read")}>{format.exact(endedAt)}</Fact>}
        {onBehalfOf.length > 0 && (
          <Fact label={t("trace.evidence.onBehalfOf")}>{onBehalfOf.join(" › ")}</Fact>
        )}
      </Facts>
      <Details lazy={withheld}>
        <Facts>
          <Fact label={t("trace.evidence.id")}>
            <code>{evidence.evidenceId}</code>
          </Fact>
          <Fact label={t("trace.evidence.capability")}>
            <code>{evidence.capability}</code>
          </Fact>
          {readBy !== null && (
            <Fact label={t("trace.evidence.readBy")}>
              <code>{readBy}</code>
            </Fact>
          )}
        </Facts>
        <Json value={{ arguments: evidence.arguments, data: evidence.data }} />
      </Details>
    </div>
  );
}

function Records({ evidence }: { evidence: EvidenceView }): ReactElement {
  const { t } = useTranslation();
  const { problem, endedAt, records } = evidence;
  if (problem !== null) return <Status tone="UNKNOWN">{problem}</Status>;
  if (endedAt === null) return <p className="soft">{t("trace.evidence.underWay")}</p>;
  if (records.length === 0) return <p className="soft">{t("trace.evidence.noRecords")}</p>;
  return (
    <ul className="records stack tight">
      {records.map((fields, record) => (
        <li key={record}>
          <Facts>
            {fields.map(({ label, value }, field) => (
              <Fact key={field} label={label}>
                {value ?? <Status tone="UNKNOWN">{t("common.unreadable")}</Status>}
              </Fact>
            ))}
          </Facts>
        </li>
      ))}
    </ul>
  );
}
