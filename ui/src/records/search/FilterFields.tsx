import "./filters.css";

import { keepPreviousData } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Choices, Filter } from "@/backend";
import { ChoiceFilter } from "@/components/ChoiceFilter";
import { DayField } from "@/components/DayField";
import { ErrorNotice } from "@/components/Notice";
import { TextFilter } from "@/components/TextFilter";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";

import { STATES } from "./filter";
import { PersonFilter } from "./PersonFilter";

interface Props {
  filter: Filter;
  onChange: (change: Filter) => void;
}

export function FilterFields({ filter, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const { mayRead } = useSession();
  const choices = useAnswer(
    { type: "choices" },
    { placeholderData: keepPreviousData, enabled: mayRead },
  );

  function field(
    name: Exclude<keyof Filter, "executions" | "state">,
  ): Parameters<typeof TextFilter>[0] {
    return {
      label: t(`history.filter.${name}`),
      value: filter[name],
      onChange: (value) => onChange({ [name]: value }),
    };
  }

  /** The options come from the executions. Someone who may not read those gets a text field. */
  function choice(name: Parameters<typeof field>[0], list: keyof Choices): ReactElement {
    if (!mayRead) return <TextFilter {...field(name)} />;
    return <ChoiceFilter {...field(name)} options={choices.data?.[list] ?? []} />;
  }

  return (
    <>
      <TextFilter {...field("permit")} />
      {mayRead && <PersonFilter {...field("person")} />}
      {mayRead && choice("approver", "approvers")}
      {choice("area", "areas")}
      {choice("rule", "rules")}
      <ChoiceFilter
        label={t("history.filter.state")}
        value={filter.state}
        options={STATES.map((value) => ({ value, label: t(`history.state.${value}`) }))}
        onChange={(state) => onChange({ state })}
      />
      {choice("agent", "agents")}
      <DayField {...field("from")} />
      <DayField {...field("to")} />
      <ErrorNotice error={choices.error} />
    </>
  );
}
