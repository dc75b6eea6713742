import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Precheck } from "@/backend";
import { Section } from "@/components/Section";
import { Status, VERDICT_LOOKS } from "@/components/Status";
import { Findings } from "@/records/executions/Findings";

/** For whoever asked for a permit, and cannot open its checks. */
export function WouldBlock({ precheck }: { precheck: Precheck }): ReactElement {
  const { t } = useTranslation();
  const { verdict, crew, problems, due } = precheck;
  return (
    <Section title={t("own.precheck.title")}>
      <p role="status">
        <Status {...VERDICT_LOOKS[verdict]}>{t(`own.precheck.${verdict}`)}</Status>
      </p>
      <Findings findings={[...crew.flatMap((member) => member.problems), ...problems]} />
      {due.length > 0 && (
        <>
          <h3>{t("own.precheck.due")}</h3>
          <ul className="soft small">
            {due.map(({ message }) => (
              <li key={message}>{message}</li>
            ))}
          </ul>
        </>
      )}
      <p className="soft small">{t("own.precheck.caveat")}</p>
    </Section>
  );
}
