import { type ReactElement, use } from "react";
import { useTranslation } from "react-i18next";

import type { RecordKind } from "@/backend";
import { ErrorNotice } from "@/components/Notice";
import { type Match, Matches, Picker } from "@/components/Picker";
import { useSettled } from "@/components/useSettled";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";

import { AddThing } from "./AddThing";
import { sameTag, tagOf } from "./things";
import { textOf, type Values } from "./values";

interface Props {
  kind: RecordKind;
  label: string;
  hint?: string;
  value?: string;
  mayBeEmpty?: boolean;
  listsAtOnce?: boolean;
  /** What a thing that is added from here starts with. */
  start?: Values;
  /** With its record, if it is on file. */
  onChange: (tag: string | undefined, thing?: Values) => void;
}

/** Picks one of the plant's things, or adds it. */
export function ThingPicker({ kind, value, start, onChange, ...props }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <Picker
      {...props}
      value={value === undefined ? undefined : { id: value, name: value }}
      unpicked={t("plant.pick")}
      onClear={() => onChange(undefined)}
    >
      {(search, pick) => (
        <Things
          kind={kind}
          start={start}
          search={search}
          onChange={(tag, thing) => pick(() => onChange(tag, thing))}
        />
      )}
    </Picker>
  );
}

type ListProps = Pick<Props, "kind" | "start" | "onChange"> & { search: string };

function Things({ kind, start, search, onChange }: ListProps): ReactElement {
  const { t } = useTranslation();
  const add = use(AddThing);
  const mayAdd = useSession().mayChange.includes(`${kind.name}.save`) && add !== null;
  const settled = useSettled(search);
  const query = useAnswer({ type: "things", kind: kind.plural, search: settled });
  if (query.isError) return <ErrorNotice error={query.error} />;
  if (query.isPending || settled !== search) {
    return (
      <p className="soft" role="status">
        {t("common.loading")}
      </p>
    );
  }
  const { rows, names } = query.data;
  const matches = rows.map((thing): Match => ({
    key: tagOf(thing),
    onPick: () => onChange(tagOf(thing), thing),
    content: (
      <>
        <strong>{tagOf(thing)}</strong>{" "}
        <span className="soft">
          {[textOf(thing.name), names[textOf(thing.areaId) ?? ""]].filter(Boolean).join(" · ")}
        </span>
      </>
    ),
  }));
  const isNew = !rows.some((thing) => sameTag(tagOf(thing), search));
  if (isNew && mayAdd) {
    matches.push({
      key: "",
      content: (
        <span className="matches-other">
          {search === "" ? t("plant.addAnother") : t("plant.addTag", { tag: search })}
        </span>
      ),
      onPick: () => add({ kind, start: { ...start, id: search }, onSaved: onChange }),
    });
  }
  // Whoever may not add to the plant must still be able to say what they used.
  if (isNew && !mayAdd && search !== "") {
    matches.push({
      key: "",
      content: <span className="matches-other">{t("plant.asTyped", { tag: search })}</span>,
      onPick: () => onChange(search),
    });
  }
  if (matches.length === 0) return <p className="soft">{kind.words.none ?? t("records.none")}</p>;
  return <Matches label={kind.title} matches={matches} />;
}
