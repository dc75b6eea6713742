import { useNavigate, useSearch } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Filter } from "@/backend";
import { Button } from "@/components/Button";
import { Empty, Failure, Loading } from "@/components/States";
import { usePages } from "@/components/usePages";
import { ExportButton } from "@/features/export/ExportButton";
import { FoundTable } from "@/features/history/FoundTable";
import { Parts } from "@/features/history/Parts";
import { countFilters, readFilter } from "@/records/search/filter";
import { FilterFields } from "@/records/search/FilterFields";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

const PAGE_SIZE = 100;

export function SearchScreen(): ReactElement {
  const { t } = useTranslation();
  const filter = readFilter(useSearch({ from: "/executions/tabs/search" }));
  const navigate = useNavigate();
  const show = (search: Filter): void =>
    void navigate({ to: "/executions/search", search, replace: true });

  return (
    <>
      <div className="filters card" role="group" aria-label={t("history.filter.label")}>
        <FilterFields filter={filter} onChange={(change) => show({ ...filter, ...change })} />
        <Button variant="link" isDisabled={countFilters(filter) === 0} onPress={() => show({})}>
          {t("history.filter.clear")}
        </Button>
      </div>
      {/* A selection does not outlive its search: it would export rows that are out of sight. */}
      <Results key={JSON.stringify(filter)} filter={filter} />
      {filter.person !== undefined && <Parts person={filter.person} filter={filter} />}
    </>
  );
}

function Results({ filter }: { filter: Filter }): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const format = useFormat();
  const [selected, setSelected] = useState<string[]>([]);
  const pages = usePages(["search", filter], async (before) => {
    const { rows, next } = await ask({ type: "search", filter, before, limit: PAGE_SIZE });
    return { items: rows, next };
  });
  const { items, more, loading, error } = pages;
  const filtered = countFilters(filter) > 0;
  const chosen = selected.length > 0 ? { executions: selected } : filter;
  const scope =
    selected.length > 0
      ? t("exports.scope.selected", { count: selected.length })
      : t(filtered ? "exports.scope.matching" : "exports.scope.all");

  function body(): ReactElement {
    if (error !== null) return <Failure error={error} onRetry={pages.retry} />;
    if (loading) return <Loading />;
    if (items.length === 0)
      return <Empty>{t(filtered ? "history.search.noMatch" : "history.search.none")}</Empty>;
    return <FoundTable pages={pages} selected={selected} onSelect={setSelected} />;
  }

  return (
    <div className="results card">
      <div className="results-bar">
        <strong role="status">
          {items.length > 0 &&
            error === null &&
            t(more ? "history.search.newest" : "history.search.found", {
              count: items.length,
              total: format.number(items.length),
            })}
        </strong>
        {selected.length > 0 && (
          <>
            <span>{t("history.search.selected", { count: selected.length })}</span>
            <Button variant="link" onPress={() => setSelected([])}>
              {t("history.search.unselect")}
            </Button>
          </>
        )}
        <ExportButton
          isDisabled={items.length === 0 && (filter.person ?? filter.permit) === undefined}
          offer={{
            scope,
            pack: chosen,
            table: (format) => ({ type: "executions", filter: chosen, format }),
          }}
        />
      </div>
      {body()}
    </div>
  );
}
