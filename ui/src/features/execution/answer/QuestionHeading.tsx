import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { useFormat } from "@/time/useFormat";

export function QuestionHeading({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <header className="question-heading">
      <h1>{view.request.understood}</h1>
      <p className="soft">
        {t("answer.askedBy", { name: view.startedBy.name, when: format.dateTime(view.startedAt) })}
      </p>
    </header>
  );
}
