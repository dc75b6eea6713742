import "./plant.css";

import { keepPreviousData } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Field, RecordKind } from "@/backend";
import { Button } from "@/components/Button";
import { Empty, Failure, Loading } from "@/components/States";
import { type Column, Table } from "@/components/Table";
import { TextFilter } from "@/components/TextFilter";
import { FieldValue } from "@/records/described/FieldValue";
import { askedFields, named } from "@/records/described/kinds";
import { ThingForm } from "@/records/described/ThingForm";
import { tagOf } from "@/records/described/things";
import type { Values } from "@/records/described/values";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";

import { Confirmation, ThingDialog } from "./ThingDialog";

const MOST_COLUMNS = 5;

interface Props {
  kind: RecordKind;
  /** Lists only those that say yes to this. */
  flag?: Field;
}

function listedFields({ kind, flag }: Props): Field[] {
  const all = askedFields(kind.fields);
  if (flag === undefined) return all.filter(({ onlyIf }) => onlyIf === null).slice(0, MOST_COLUMNS);
  const own = all.filter(({ onlyIf }) => onlyIf?.[0] === flag.name);
  return [...all.slice(0, all.indexOf(flag)), ...own].slice(0, MOST_COLUMNS);
}

export function ThingList({ kind, flag }: Props): ReactElement {
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const [search, setSearch] = useState<string>();
  // Where each page so far began.
  const [starts, setStarts] = useState([0]);
  const from = starts.at(-1) ?? 0;
  const [open, setOpen] = useState<string | null>(null);
  const [adding, setAdding] = useState(false);
  const query = useAnswer(
    { type: "things", kind: flag?.sublist ?? kind.plural, search, from },
    { placeholderData: keepPreviousData },
  );
  const { rows = [], total = 0, names } = query.data ?? {};
  const to = from + rows.length;
  const columns: Column<Values>[] = [
    [
      named(kind.fields, "id")?.label ?? kind.label,
      (thing) => (
        <>
          <Button variant="link" onPress={() => setOpen(tagOf(thing))}>
            {tagOf(thing)}
          </Button>
          {kind.confirmed && thing.confirmedBy === undefined && (
            <div className="small">
              <Confirmation thing={thing} />
            </div>
          )}
        </>
      ),
    ],
    ...listedFields({ kind, flag }).map((field): Column<Values> => [
      field.label,
      (thing) => <FieldValue field={field} value={thing[field.name]} names={names} />,
    ]),
  ];

  return (
    <div className="stack">
      <div className="plant-bar">
        <TextFilter
          label={t("plant.search")}
          value={search}
          onChange={(next) => {
            setSearch(next);
            setStarts([0]);
          }}
        />
        {mayChange.includes(`${kind.name}.save`) && (
          <Button onPress={() => setAdding(true)}>{t("plant.add")}</Button>
        )}
      </div>
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.isPending && <Loading />}
      {query.isSuccess && total === 0 && (
        <Empty>
          {search === undefined
            ? ((flag ? undefined : kind.words.none) ?? t("records.none"))
            : t("plant.noMatch")}
        </Empty>
      )}
      {query.isSuccess && total > 0 && (
        <Table
          className="things"
          label={flag?.sublistTitle ?? kind.title}
          items={rows}
          columns={columns}
        />
      )}
      {(from > 0 || to < total) && (
        <div className="pager">
          <span className="soft" role="status">
            {t("common.page.range", { from: from + 1, to, total })}
          </span>
          <Button
            variant="link"
            isDisabled={from === 0}
            onPress={() => setStarts(starts.slice(0, -1))}
          >
            {t("common.page.previous")}
          </Button>
          <Button
            variant="link"
            isDisabled={to >= total || query.isPlaceholderData}
            onPress={() => setStarts([...starts, to])}
          >
            {t("common.page.next")}
          </Button>
        </div>
      )}
      {adding && (
        <ThingForm
          kind={kind}
          start={flag && { [flag.name]: true }}
          onClose={() => setAdding(false)}
        />
      )}
      {open !== null && <ThingDialog kind={kind} tag={open} onClose={() => setOpen(null)} />}
    </div>
  );
}
