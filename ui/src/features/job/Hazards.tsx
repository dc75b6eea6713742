import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { JobView } from "@/backend";
import { Notice } from "@/components/Notice";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { Unreadable } from "@/records/Unreadable";

export function Hazards({ job: { hazards, notices } }: { job: JobView }): ReactElement {
  const { t } = useTranslation();
  return (
    <Section title={t("job.hazards.title")}>
      {hazards.length === 0 && <Status tone="UNKNOWN">{t("job.hazards.none")}</Status>}
      <ul className="divided">
        {hazards.map(({ hazard, control }, index) => (
          <li key={index}>
            <strong>{hazard ?? <Unreadable />}</strong>
            <p>{control ?? <Unreadable />}</p>
          </li>
        ))}
      </ul>
      {notices.map((notice) => (
        <Notice key={notice} tone="CONFLICT">
          {notice}
        </Notice>
      ))}
    </Section>
  );
}
