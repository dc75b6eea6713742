import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ImportOptions, ImportQuestion } from "@/backend";
import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { Section } from "@/components/Section";

import { DATES, onSheet } from "./options";

interface Props {
  question: ImportQuestion;
  sheets: string[];
  onAnswer: (options: ImportOptions) => void;
}

/** Asks what Aval will not guess about the file. No answer is preselected. */
export function Question({ question: { option, message }, sheets, onAnswer }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <Section title={t("imports.question")}>
      <div className="stack">
        <Notice tone="UNKNOWN" icon="question" role="alert">
          {message}
        </Notice>
        {option === "columns" && <p>{t("imports.answerInColumns")}</p>}
        {(option === "dates" || option === "sheet") && (
          <div className="row">
            {option === "dates" &&
              DATES.map((dates) => (
                <Button key={dates} onPress={() => onAnswer({ dates })}>
                  {t(`imports.dates.${dates}`)}
                </Button>
              ))}
            {option === "sheet" &&
              sheets.map((sheet) => (
                <Button key={sheet} onPress={() => onAnswer(onSheet(sheet))}>
                  {sheet}
                </Button>
              ))}
          </div>
        )}
      </div>
    </Section>
  );
}
