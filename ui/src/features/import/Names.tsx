import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ImportName } from "@/backend";
import { Button } from "@/components/Button";
import { FormDialog } from "@/components/FormDialog";
import { Section } from "@/components/Section";
import { Select } from "@/components/Select";
import { Table } from "@/components/Table";
import { including } from "@/records/described/kinds";
import { PersonPicker, type Picked } from "@/records/people/PersonPicker";
import { useFormat } from "@/time/useFormat";

import type { Adjusting } from "./Mapping";

const MOST_SHOWN = 3;
const NEW = "new";
/** No id is either of these, since the register trims them. */
const OPEN = " ";
const SEARCH = "  ";

/** Offers each name its likely matches. None is preselected: a name alone must clear nobody. */
export function Names(props: Adjusting & { mayAdd: boolean }): ReactElement | null {
  const { report, options, mayAdd, onChange } = props;
  const { t } = useTranslation();
  const format = useFormat();
  const [searching, setSearching] = useState<ImportName | null>(null);
  if (report.names.length === 0) return null;

  const answerOf = ({ key, person }: ImportName): string => options.people?.[key] ?? person ?? OPEN;
  const answer = (names: ImportName[], id: (name: ImportName) => string): void => {
    const answers = Object.fromEntries(names.map((name) => [name.key, id(name)]));
    onChange({ people: { ...options.people, ...answers } });
  };
  const open = report.names.filter((name) => answerOf(name) === OPEN);
  const exact = open.filter((name) => name.exact);
  const unknown = open.filter(({ matches }) => mayAdd && matches.length === 0);

  const written = ({ written, row }: ImportName): ReactElement => (
    <>
      {written}
      <div className="soft small">{t("imports.names.row", { row })}</div>
    </>
  );
  const likeliest = ({ matches, exact }: ImportName): ReactElement => (
    <>
      {matches.length === 0 && <span className="soft">–</span>}
      {matches.slice(0, exact ? 1 : MOST_SHOWN).map(({ value, label }) => (
        <div key={value}>{label}</div>
      ))}
    </>
  );
  const who = (name: ImportName): ReactElement => {
    const choices = [
      ...(answerOf(name) === OPEN ? [{ value: OPEN, label: t("permit.choose") }] : []),
      ...name.matches,
      ...(mayAdd ? [{ value: NEW, label: t("imports.names.new") }] : []),
      { value: SEARCH, label: t("imports.names.search") },
      { value: "", label: t("imports.names.nobody") },
    ];
    return (
      <Select
        unlabelled
        label={t("imports.names.of", { name: name.written, row: name.row })}
        value={answerOf(name)}
        options={including(choices, answerOf(name))}
        onChange={(id) => (id === SEARCH ? setSearching(name) : answer([name], () => id))}
      />
    );
  };

  return (
    <Section title={t("imports.names.title")}>
      <p className="soft">{t("imports.names.about")}</p>
      {exact.length + unknown.length > 0 && (
        <div className="row">
          {exact.length > 0 && (
            <Button onPress={() => answer(exact, ({ matches }) => matches[0]?.value ?? "")}>
              {t("imports.names.confirmExact", { total: format.number(exact.length) })}
            </Button>
          )}
          {unknown.length > 0 && (
            <Button onPress={() => answer(unknown, () => NEW)}>
              {t("imports.names.addAll", { total: format.number(unknown.length) })}
            </Button>
          )}
        </div>
      )}
      <Table
        pageSize={10}
        className="import-answers"
        items={report.names.toSorted((a, b) => Number(a.exact) - Number(b.exact))}
        columns={[
          [t("imports.courses.written"), written],
          [t("imports.names.likeliest"), likeliest],
          [t("imports.courses.rows"), ({ rows }) => format.number(rows)],
          [t("imports.names.is"), who],
        ]}
      />
      {searching !== null && (
        <Search
          name={searching}
          onPick={(id) => answer([searching], () => id)}
          onClose={() => setSearching(null)}
        />
      )}
    </Section>
  );
}

interface SearchProps {
  name: ImportName;
  onPick: (id: string) => void;
  onClose: () => void;
}

function Search({ name, onPick, onClose }: SearchProps): ReactElement {
  const { t } = useTranslation();
  const [person, setPerson] = useState<Picked>();
  return (
    <FormDialog
      title={t("imports.names.of", { name: name.written, row: name.row })}
      action={t("imports.names.confirm")}
      onSubmit={() => {
        if (person !== undefined) onPick(person.id);
        onClose();
      }}
      onClose={onClose}
    >
      <PersonPicker autoFocus label={t("imports.names.is")} value={person} onChange={setPerson} />
    </FormDialog>
  );
}
