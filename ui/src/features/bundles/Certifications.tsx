import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ReleaseView } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";

interface Props {
  rollout: ReleaseView;
  /** The critical agents that it changes. */
  critical: string[];
}

export function Certifications({ rollout, critical }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <Section title={t("bundles.certification.title")}>
      <Facts>
        {rollout.certifications.map(([given, name]) => (
          <Fact key={given} label={t(`bundles.certification.name.${given}`)}>
            <Status tone="NORMAL" icon="check">
              {name}
            </Status>
          </Fact>
        ))}
        {rollout.needs.map((needed) => (
          <Fact key={needed} label={t(`bundles.certification.name.${needed}`)}>
            <Status tone="UNKNOWN" icon="clock">
              {t(`bundles.certification.needs.${needed}`)}
            </Status>
          </Fact>
        ))}
      </Facts>
      <p className="soft">
        {critical.length === 0
          ? t("bundles.certification.none")
          : t("bundles.certification.because", { agents: critical.join(", ") })}
      </p>
    </Section>
  );
}
