import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Inside } from "@/backend";
import { Status } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

export function Since({ person, now }: { person: Inside; now: number }): ReactElement {
  const { t } = useTranslation();
  const time = useFormat().moment(person.since, now);
  return person.found ? (
    <Status tone="FAILED" icon="warning">
      {t("muster.found", { time })}
    </Status>
  ) : (
    <span className="muster-since">{t("muster.since", { time })}</span>
  );
}
