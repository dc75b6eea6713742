import "./fieldwork.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ChecklistItem, PermitFile } from "@/backend";
import { Button } from "@/components/Button";
import { Details } from "@/components/Details";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { answersField } from "@/records/described/kinds";
import { dateOf, listIn, textOf, type Values, valuesOf } from "@/records/described/values";
import { NoRecords } from "@/records/Unreadable";
import { useDescription } from "@/session/description";
import { useFormat } from "@/time/useFormat";

import { ANSWERS, itemsFor, latest, useChecklistKind } from "./checklist";
import { ChecklistForm } from "./ChecklistForm";

const LOOKS = {
  YES: { tone: "NORMAL", icon: "check" },
  NO: { tone: "FAILED", icon: "cross" },
  NOT_APPLICABLE: { tone: "NORMAL", icon: "dash" },
  blank: { tone: "UNKNOWN", icon: "question" },
} as const;

/** The latest answers. Those that need someone's attention are not folded away. */
export function Checklists({ id, file }: { id: string; file: PermitFile }): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  const kind = useChecklistKind();
  const items = itemsFor(useDescription(), file.permit.work);
  const [answering, setAnswering] = useState(false);
  if (kind === undefined || items.length === 0) return null;
  const records = listIn(file.records, kind.plural);
  const last = latest(records ?? []);
  const answers = valuesOf(last?.[answersField(kind)?.name ?? ""]);
  const [at, by = ""] = [dateOf(last?.at), textOf(last?.answeredBy)];

  return (
    <Section
      title={t("checklist.section")}
      action={
        file.may.includes(`${kind.name}.save`) && (
          <Button variant="link" onPress={() => setAnswering(true)}>
            {t(last === undefined ? "checklist.offer" : "checklist.again")}
          </Button>
        )
      }
    >
      {last === undefined ? (
        <NoRecords doubtful={records === undefined}>
          {t("checklist.none", { count: items.length })}
        </NoRecords>
      ) : (
        <>
          <p>
            {t("checklist.answered", {
              by: [at && format.dateTime(at), file.names[by] ?? by].filter(Boolean).join(" · "),
            })}
          </p>
          <Answers answers={answers} items={items.filter((item) => answers[item.id] !== "YES")} />
          <Details
            lazy
            label={t("checklist.yeses", {
              count: items.filter((item) => answers[item.id] === "YES").length,
            })}
          >
            <Answers answers={answers} items={items.filter((item) => answers[item.id] === "YES")} />
          </Details>
        </>
      )}
      {answering && (
        <ChecklistForm kind={kind} id={id} file={file} onClose={() => setAnswering(false)} />
      )}
    </Section>
  );
}

function Answers({ items, answers }: { items: ChecklistItem[]; answers: Values }): ReactElement {
  const { t } = useTranslation();
  return (
    <ul className="checklist-answers small">
      {items.map(({ id, text }) => {
        const answer = ANSWERS.find((each) => each === answers[id]) ?? "blank";
        return (
          <li key={id}>
            <Status {...LOOKS[answer]}>{t(`checklist.answer.${answer}`)}</Status> {text}
          </li>
        );
      })}
    </ul>
  );
}
