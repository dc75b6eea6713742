import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { newCallId } from "@/backend";
import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { Details } from "@/components/Details";
import { Field } from "@/components/Field";
import { useDescription } from "@/session/description";

import type { Item } from "../settings";

/** A reworded item keeps the start of its id, by which a rule may know it. */
function newId(old = "item"): string {
  return `${old.replace(/V[0-9a-f]{8}$/, "")}V${newCallId().slice(0, 8)}`;
}

interface Props {
  label: string;
  items: Item[];
  /** As they are in force. */
  before: Item[];
  onChange: (items: Item[]) => void;
}

export function ChecklistFields({ label, items, before, onChange }: Props): ReactElement {
  const { t, i18n } = useTranslation();
  const { languages } = useDescription();
  const named = new Intl.DisplayNames(i18n.language, { type: "language" });
  function reword(index: number, item: Item, text: Item["text"]): void {
    // An answer to the old words must not pass for an answer to the new.
    const id = before.some((old) => old.id === item.id) ? newId(item.id) : item.id;
    onChange(items.with(index, { ...item, id, text }));
  }
  return (
    <Details lazy label={t("checklist.edit.title", { label, count: items.length })}>
      {items.map((item, index) => (
        <div key={index} className="stack tight" role="group" aria-label={`${label} ${index + 1}`}>
          <div className={languages.length > 1 ? "columns" : undefined}>
            {languages.map((language) => (
              <Field
                key={language}
                label={`${index + 1}. ${named.of(language) ?? language}`}
                value={item.text[language] ?? ""}
                onChange={(words) => reword(index, item, { ...item.text, [language]: words })}
              />
            ))}
          </div>
          <div className="row spread">
            <Checkbox
              checked={item.mayNotApply === true}
              onChange={(on) =>
                onChange(
                  items.with(index, {
                    id: item.id,
                    text: item.text,
                    ...(on && { mayNotApply: true }),
                  }),
                )
              }
            >
              {t("checklist.edit.mayNotApply")}
            </Checkbox>
            <Button variant="link" onPress={() => onChange(items.toSpliced(index, 1))}>
              {t("permit.remove")}
            </Button>
          </div>
        </div>
      ))}
      <div>
        <Button variant="link" onPress={() => onChange([...items, { id: newId(), text: {} }])}>
          {t("checklist.edit.add")}
        </Button>
      </div>
    </Details>
  );
}
