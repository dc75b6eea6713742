import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { useFormat } from "@/time/useFormat";

export function PermitHeading({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { permitId, permit } = view;
  const facts = [
    permit?.work.join(", "),
    permit?.area,
    permit?.startsAt && permit.endsAt && format.period(permit.startsAt, permit.endsAt),
    permit?.requestedBy && t("execution.requestedBy", { name: permit.requestedBy }),
  ];
  return (
    <header>
      <h1>{permit?.title ? `${permitId} · ${permit.title}` : permitId}</h1>
      <p className="permit-summary soft">{facts.filter(Boolean).join(" · ")}</p>
    </header>
  );
}
