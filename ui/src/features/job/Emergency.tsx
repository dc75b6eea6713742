import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { JobView } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { Icon } from "@/components/Icon";
import { Section } from "@/components/Section";

import { numbersIn } from "./phones";

export function Emergency({ job: { emergency } }: { job: JobView }): ReactElement | null {
  const { t } = useTranslation();
  if (emergency.length === 0) return null;
  const numbers = emergency.flatMap(({ value, isPhones }) => (isPhones ? numbersIn(value) : []));
  return (
    <Section title={t("job.emergency.title")}>
      <Facts>
        {emergency.map(({ label, value }, index) => (
          <Fact key={index} label={label}>
            {value}
          </Fact>
        ))}
      </Facts>
      {numbers.map(({ text, dial }, index) => (
        <a key={index} className="button" href={`tel:${dial}`}>
          <Icon name="phone" />
          {t("job.emergency.call", { number: text })}
        </a>
      ))}
    </Section>
  );
}
