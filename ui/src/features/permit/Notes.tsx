import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { HistoryLine } from "@/backend";
import { Section } from "@/components/Section";
import { useFormat } from "@/time/useFormat";

/** What the next shift must know: each handover, and why the work was stopped. */
export function Notes({ notes }: { notes: HistoryLine[] }): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  if (notes.length === 0) return null;
  return (
    <Section title={t("permit.notes")}>
      <ol className="divided">
        {notes.map(({ at, message }, index) => (
          <li key={notes.length - index}>
            <time className="soft small" dateTime={at}>
              {format.dateTime(at)}
            </time>
            <p>{message}</p>
          </li>
        ))}
      </ol>
    </Section>
  );
}
