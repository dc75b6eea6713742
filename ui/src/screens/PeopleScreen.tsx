import "@/features/people/people.css";

import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { Empty, Failure, Loading } from "@/components/States";
import { TextFilter } from "@/components/TextFilter";
import { PeopleMatrix } from "@/features/people/PeopleMatrix";
import { PersonForm } from "@/features/people/PersonForm";
import { PersonPage } from "@/features/people/PersonPage";
import { useMatrix } from "@/features/people/queries";
import { SubmissionsNotice } from "@/features/people/Submissions";
import { usePlainKinds } from "@/records/described/kinds";
import { DownloadButton } from "@/records/DownloadButton";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

interface Filter {
  search: string;
  expiring: boolean;
}

/** The filter is kept here, so that it outlasts a visit to someone's page. */
export function PeopleScreen(): ReactElement {
  const { person } = useSearch({ from: "/people" });
  const [filter, setFilter] = useState<Filter>({ search: "", expiring: false });
  if (person !== undefined) return <PersonPage key={person} id={person} />;
  return <Everyone filter={filter} onFilter={setFilter} />;
}

function Everyone(props: { filter: Filter; onFilter: (filter: Filter) => void }): ReactElement {
  const { filter, onFilter } = props;
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const navigate = useNavigate();
  const canExpire = usePlainKinds("person").length > 0;
  const [adding, setAdding] = useState(false);

  return (
    <div className="pane">
      <header className="row spread">
        <h1>{t("people.title")}</h1>
        <div className="row">
          {(["xlsx", "csv"] as const).map((format) => (
            <DownloadButton key={format} what={{ type: "people", format }}>
              {t(`board.${format}`)}
            </DownloadButton>
          ))}
          {mayChange.includes("employee.save") && (
            <Button onPress={() => setAdding(true)}>{t("people.person.add")}</Button>
          )}
          {mayChange.includes("import.apply") ? (
            <Link className="button" data-variant="primary" to="/people/import">
              {t("imports.title")}
            </Link>
          ) : (
            <Link className="link" to="/people/import">
              {t("imports.past.title")}
            </Link>
          )}
        </div>
      </header>
      <SubmissionsNotice />
      <div className="card results">
        <div className="people-filter">
          <TextFilter
            label={t("people.search")}
            value={filter.search}
            onChange={(search = "") => onFilter({ ...filter, search })}
          />
          {canExpire && (
            <Checkbox
              checked={filter.expiring}
              onChange={(expiring) => onFilter({ ...filter, expiring })}
            >
              {t("people.expiring")}
            </Checkbox>
          )}
        </div>
        <Found {...filter} />
      </div>
      {adding && (
        <PersonForm
          onClose={() => setAdding(false)}
          onSaved={(person) => void navigate({ to: "/people", search: { person } })}
        />
      )}
    </div>
  );
}

function Found({ search, expiring }: Filter): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const matrix = useMatrix(search, expiring);
  if (matrix.error !== null) return <Failure error={matrix.error} onRetry={matrix.retry} />;
  if (matrix.loading) return <Loading />;
  if (matrix.items.length === 0) {
    const unmatched = search === "" ? "nobody" : "noMatch";
    return <Empty>{t(`people.empty.${matrix.total > 0 ? "noneExpiring" : unmatched}`)}</Empty>;
  }
  return (
    <>
      <PeopleMatrix matrix={matrix} />
      <p className="people-foot row spread soft small">
        <span role="status">
          {t("people.listed", {
            shown: format.number(matrix.items.length),
            total: format.number(matrix.total),
          })}
        </span>
        {matrix.columns.length > 0 && t("people.forToday")}
      </p>
    </>
  );
}
