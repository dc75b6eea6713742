import { createContext, type ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { ErrorNotice } from "@/components/Notice";
import { Matches, type Picked, Picker } from "@/components/Picker";
import { Status } from "@/components/Status";
import { useSettled } from "@/components/useSettled";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";

export type { Picked };

type Names = Partial<Record<string, string>>;

/** The names of those whom a form's record names already, so that it does not show them as numbers. */
export const KnownNames = createContext<Names>({});

export function picked(id: string | undefined, names: Names): Picked | undefined {
  return id === undefined ? undefined : { id, name: names[id] ?? id };
}

interface Props {
  label: string;
  hint?: string;
  value?: Picked;
  /** Whether the form may be sent with nobody picked. */
  mayBeEmpty?: boolean;
  autoFocus?: boolean;
  onChange: (person: Picked | undefined) => void;
}

/** Names repeat, so a person is always picked from the list, with their number and employer. */
export function PersonPicker({ hint, onChange, ...props }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <Picker
      {...props}
      hint={props.value?.id ?? hint ?? t("permit.person.hint")}
      unpicked={t("permit.person.pick")}
      onClear={() => onChange(undefined)}
    >
      {(search, pick) => (
        <People search={search} onPick={(person) => pick(() => onChange(person))} />
      )}
    </Picker>
  );
}

function People({
  search,
  onPick,
}: {
  search: string;
  onPick: (person: Picked) => void;
}): ReactElement {
  const { t } = useTranslation();
  const { mayRead } = useSession();
  const query = useAnswer({ type: "findPeople", search: useSettled(search) });
  if (query.isError) return <ErrorNotice error={query.error} />;
  if (query.isPending || query.data.length === 0) {
    return (
      <p className="soft" role="status">
        {t(query.isPending ? "common.loading" : "permit.person.none")}
      </p>
    );
  }
  const matches = query.data.map(({ id, name, employer, status }) => ({
    key: id,
    onPick: () => onPick({ id, name: name ?? id }),
    content: (
      <>
        <strong>{name ?? id}</strong>{" "}
        <span className="soft">{[id, employer].filter(Boolean).join(" · ")}</span>{" "}
        {mayRead && status !== "ACTIVE" && (
          <Status tone="UNKNOWN">{t("permit.person.notActive")}</Status>
        )}
      </>
    ),
  }));
  return <Matches label={t("permit.person.found")} matches={matches} />;
}
