import { useNavigate, useSearch } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { DayField } from "@/components/DayField";
import { useSession } from "@/session/SessionProvider";

import { ChoiceFilter } from "./ChoiceFilter";
import { ACTIVITY_KINDS, type ActivityFilter, countFilters, readActivityFilter } from "./filter";
import { LineList } from "./LineList";
import { TextFilter } from "./TextFilter";
import { usePages } from "./usePages";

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
      <div className="filters card" role="group" aria-label={t("records.filter.label")}>
        <ChoiceFilter
          label={t("records.filter.kind")}
          value={filter.kind}
          options={ACTIVITY_KINDS.map((value) => ({ value, label: t(`records.kind.${value}`) }))}
          onChange={(kind) => show({ ...filter, kind })}
        />
        <TextFilter
          label={t("records.filter.user")}
          value={filter.user}
          onChange={(user) => show({ ...filter, user })}
        />
        <DayField
          label={t("records.filter.from")}
          value={filter.from}
          onChange={(from) => show({ ...filter, from })}
        />
        <DayField
          label={t("records.filter.to")}
          value={filter.to}
          onChange={(to) => show({ ...filter, to })}
        />
        <Button variant="link" isDisabled={countFilters(filter) === 0} onPress={() => show({})}>
          {t("records.filter.clear")}
        </Button>
      </div>
      <div className="results card">
        <LineList
          key={JSON.stringify(filter)}
          label={t("records.sections.activity")}
          empty={t("records.noActivity")}
          pages={pages}
        />
      </div>
    </>
  );
}
