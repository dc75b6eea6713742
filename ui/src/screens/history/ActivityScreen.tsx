import { useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { ChoiceFilter } from "@/components/ChoiceFilter";
import { DayField } from "@/components/DayField";
import { TextFilter } from "@/components/TextFilter";
import { usePages } from "@/components/usePages";
import { TimelineRows } from "@/features/history/TimelineRows";
import {
  ACTIVITY_KINDS,
  type ActivityFilter,
  countFilters,
  readActivityFilter,
} from "@/records/search/filter";
import { useSession } from "@/session/SessionProvider";

export function ActivityScreen(): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const filter = readActivityFilter(useSearch({ from: "/executions/tabs/activity" }));
  const navigate = useNavigate();
  const show = (search: ActivityFilter): void =>
    void navigate({ to: "/executions/activity", search, replace: true });
  const pages = usePages(["activity", filter], async (before) => {
    const { kind = null, user = null, from = null, to = null } = filter;
    const { lines, next } = await ask({ type: "activity", kind, user, from, to, before });
    return { items: lines, next };
  });

  return (
    <>
      <div className="filters card" role="group" aria-label={t("history.filter.label")}>
        <ChoiceFilter
          label={t("history.filter.kind")}
          value={filter.kind}
          options={ACTIVITY_KINDS.map((value) => ({ value, label: t(`history.kind.${value}`) }))}
          onChange={(kind) => show({ ...filter, kind })}
        />
        <TextFilter
          label={t("history.filter.user")}
          value={filter.user}
          onChange={(user) => show({ ...filter, user })}
        />
        <DayField
          label={t("history.filter.from")}
          value={filter.from}
          onChange={(from) => show({ ...filter, from })}
        />
        <DayField
          label={t("history.filter.to")}
          value={filter.to}
          onChange={(to) => show({ ...filter, to })}
        />
        <Button variant="link" isDisabled={countFilters(filter) === 0} onPress={() => show({})}>
          {t("history.filter.clear")}
        </Button>
      </div>
      <div className="results card">
        <TimelineRows
          key={JSON.stringify(filter)}
          label={t("history.sections.activity")}
          empty={t("history.noActivity")}
          pages={pages}
        />
      </div>
    </>
  );
}
