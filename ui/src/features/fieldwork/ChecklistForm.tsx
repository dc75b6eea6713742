import "./fieldwork.css";

import { type ReactElement, useId } from "react";
import { useTranslation } from "react-i18next";

import type { ChecklistItem, PermitFile, RecordKind } from "@/backend";
import { Notice } from "@/components/Notice";
import { ChangeDialog, type Closing } from "@/records/ChangeDialog";
import { answersField } from "@/records/described/kinds";
import { plainChange } from "@/records/described/values";
import { SignaturesAtStake } from "@/records/permits/SignaturesAtStake";
import { useDescription } from "@/session/description";
import { useDraft } from "@/session/useDraft";

import { type Answer, ANSWERS, itemsFor } from "./checklist";

type Props = Closing & { kind: RecordKind; id: string; file: PermitFile };

/** It always starts blank, and each item takes its own tap: an answer says that someone looked. */
export function ChecklistForm({ kind, id, file, ...closing }: Props): ReactElement {
  const { t } = useTranslation();
  const items = itemsFor(useDescription(), file.permit.work);
  const draft = useDraft<Partial<Record<string, Answer>>>(
    ["checklist", id, String(file.permit.version)],
    {},
  );
  const answered = items.filter((item) => draft.value[item.id] !== undefined);
  const answers = Object.fromEntries(answered.map((item) => [item.id, draft.value[item.id]]));
  const hasNo = Object.values(answers).includes("NO");
  const blank = items.findIndex((item) => !answered.includes(item));

  return (
    <ChangeDialog
      {...closing}
      draft={draft}
      title={t("checklist.title", { permit: id })}
      action={t("checklist.save", { answered: answered.length, total: items.length })}
      // A no must be quick to record, whatever else is blank.
      unready={blank < 0 || hasNo ? undefined : t("checklist.unanswered", { number: blank + 1 })}
      change={() =>
        plainChange(kind.name, "save", {
          [kind.name]: { permitId: id, [answersField(kind)?.name ?? ""]: answers },
        })
      }
    >
      <SignaturesAtStake permit={id} />
      <p className="soft">{t("checklist.about")}</p>
      <ol className="divided">
        {items.map((item, index) => (
          <li key={item.id}>
            <Item
              item={item}
              number={index + 1}
              answer={draft.value[item.id]}
              onAnswer={(answer) => draft.edit({ [item.id]: answer })}
            />
          </li>
        ))}
      </ol>
      {hasNo && (
        <Notice tone="FAILED" role="status">
          {t("checklist.noStops")}
        </Notice>
      )}
    </ChangeDialog>
  );
}

interface ItemProps {
  item: ChecklistItem;
  number: number;
  answer: Answer | undefined;
  onAnswer: (answer: Answer) => void;
}

function Item({ item, number, answer, onAnswer }: ItemProps): ReactElement {
  const { t } = useTranslation();
  const name = useId();
  return (
    <fieldset className="checklist-item">
      <legend>
        <span className="soft">{number}.</span> {item.text}
      </legend>
      {ANSWERS.filter((each) => item.mayNotApply || each !== "NOT_APPLICABLE").map((each) => (
        <label key={each} data-answer={each}>
          <input
            type="radio"
            name={name}
            checked={each === answer}
            onChange={() => onAnswer(each)}
          />
          {t(`checklist.answer.${each}`)}
        </label>
      ))}
    </fieldset>
  );
}
