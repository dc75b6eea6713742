import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Area } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { Fact, Facts } from "@/components/Facts";
import { Field } from "@/components/Field";
import { toggled } from "@/components/toggled";
import { ChangeDialog } from "@/records/ChangeDialog";
import { FieldInputs } from "@/records/described/FieldInputs";
import { FieldFacts } from "@/records/described/FieldValue";
import { tidied } from "@/records/described/values";
import { KnownNames } from "@/records/people/PersonPicker";
import { useDraft } from "@/session/useDraft";

import { AlarmStatus } from "./AlarmStatus";
import { lists, nameOf, useAreaFields, useNamesIn } from "./areas";

export function AreaForm({
  from,
  areas,
  onClose,
}: {
  from: Area;
  areas: Area[];
  onClose: () => void;
}): ReactElement {
  const { t } = useTranslation();
  const now = areas.find(({ id }) => id === from.id);
  const start = now ?? from;
  const draft = useDraft(["area", from.id], {
    name: start.name ?? "",
    adjacent: start.adjacent ?? [],
    own: start,
    was: from.id === undefined ? undefined : start,
  });
  const { name, adjacent, own, was } = draft.value;
  const fields = useAreaFields();
  const names = useNamesIn([start]);
  const others = areas.filter(({ id }) => id !== from.id);
  return (
    <ChangeDialog
      draft={draft}
      edited={{
        now:
          now === undefined ? null : (
            <Facts>
              <Fact label={t("board.areas.name")}>
                {nameOf(now)} <AlarmStatus area={now} />
              </Fact>
              <Fact label={t("board.areas.adjacent")}>
                {others
                  .filter((other) => lists(now, other))
                  .map(nameOf)
                  .join(", ") || "–"}
              </Fact>
              <FieldFacts fields={fields} values={now} names={names} />
            </Facts>
          ),
        onKeep: () => draft.edit({ was: now }),
      }}
      title={from.id === undefined ? t("board.areas.new") : nameOf(from)}
      action={t("board.areas.save")}
      change={() => ({
        type: "area.save",
        area: { ...tidied(fields, own), id: from.id, name: name.trim(), adjacent },
        was,
      })}
      onClose={onClose}
    >
      <Field
        autoFocus
        label={t("board.areas.name")}
        value={name}
        onChange={(name) => draft.edit({ name })}
      />
      <KnownNames value={names}>
        <FieldInputs fields={fields} values={own} onChange={(own) => draft.edit({ own })} />
      </KnownNames>
      {others.length > 0 && (
        <fieldset>
          <legend>{t("board.areas.adjacent")}</legend>
          <p className="soft small">{t("board.areas.adjacentHint")}</p>
          {others.map((other) => (
            <Checkbox
              key={other.id}
              checked={lists({ adjacent }, other)}
              onChange={(on) => draft.edit({ adjacent: toggled(adjacent, other.id ?? "", on) })}
            >
              {nameOf(other)}{" "}
              {lists(other, from) && <span className="soft">{t("board.areas.statedThere")}</span>}
            </Checkbox>
          ))}
        </fieldset>
      )}
    </ChangeDialog>
  );
}
