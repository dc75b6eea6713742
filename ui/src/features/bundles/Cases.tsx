import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { CaseKind, CaseResult, EvaluationView } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { Notice } from "@/components/Notice";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";

const KINDS: CaseKind[] = [
  "intent",
  "capability",
  "security",
  "knowledge",
  "performance",
  "multiAgent",
];

const fails = ({ failures }: CaseResult): boolean => failures.length > 0;

export function Cases({ evaluation }: { evaluation: EvaluationView }): ReactElement {
  const { t } = useTranslation();
  const { cases, locksOut } = evaluation;
  const others = cases.filter(({ kind }) => kind === null);
  return (
    <Section title={t("bundles.cases.title")}>
      <Facts>
        {KINDS.map((kind) => (
          <Fact key={kind} label={t(`bundles.cases.kind.${kind}`)}>
            <Score cases={cases.filter((each) => each.kind === kind)} />
          </Fact>
        ))}
        {others.length > 0 && (
          <Fact label={t("bundles.cases.kind.other")}>
            <Score cases={others} />
          </Fact>
        )}
      </Facts>
      {locksOut && <Notice tone="FAILED">{t("bundles.cases.locksOut")}</Notice>}
      {cases.filter(fails).map(({ file, failures }, index) => (
        <Notice key={index} tone="FAILED" icon="cross">
          <strong>{file}</strong>
          {failures.map((failure, place) => (
            <p key={place}>{failure}</p>
          ))}
        </Notice>
      ))}
    </Section>
  );
}

function Score({ cases }: { cases: CaseResult[] }): ReactElement {
  const { t } = useTranslation();
  const whole = cases.length;
  const part = cases.filter(fails).length;
  if (whole === 0) return <Status tone="FAILED">{t("bundles.cases.lacking")}</Status>;
  if (part > 0) return <Status tone="FAILED">{t("bundles.cases.failed", { part, whole })}</Status>;
  return (
    <Status tone="NORMAL" icon="check">
      {t("bundles.cases.passed", { whole })}
    </Status>
  );
}
