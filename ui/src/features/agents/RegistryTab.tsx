import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { AgentView, Registry } from "@/backend";
import { Details } from "@/components/Details";
import { Fact, Facts } from "@/components/Facts";
import { HealthStatus } from "@/components/HealthStatus";
import { Empty } from "@/components/States";
import { useLanguage } from "@/i18n";
import { useFormat } from "@/time/useFormat";

import { AgentDetail } from "./AgentDetail";
import { Ratio } from "./MeasureTables";
import { useTerm } from "./useTerm";

const WORDS = ["agent", "status", "health"] as const;
const FIGURES = ["tasks", "reliability", "latency", "cost"] as const;

export function RegistryTab({ registry }: { registry: Registry }): ReactElement {
  const { t } = useTranslation();
  const language = useLanguage();
  const agents = [...registry.agents].sort((a, b) => a.name.localeCompare(b.name, language));
  const [picked, setPicked] = useState<string>();
  const open = agents.find(({ agentId }) => agentId === picked) ?? agents[0];
  if (open === undefined) return <Empty>{t("agents.none")}</Empty>;

  return (
    <div className="registry">
      <div className="registry-list stack tight">
        <table className="table stacked" aria-label={t("agents.registry")}>
          <thead>
            <tr>
              {WORDS.map((column) => (
                <th key={column} scope="col">
                  {t(`agents.column.${column}`)}
                </th>
              ))}
              {FIGURES.map((column) => (
                <th key={column} scope="col" className="figure">
                  {t(`agents.column.${column}`)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {agents.map((agent) => (
              <AgentRow
                key={agent.agentId}
                agent={agent}
                isOpen={agent === open}
                onOpen={() => setPicked(agent.agentId)}
              />
            ))}
          </tbody>
        </table>
        <p className="soft small">
          {t("connections.healthSince")} {t("agents.measures.since")}
        </p>
        <Details>
          <Facts>
            <Fact label={t("execution.history.bundle")}>
              <code>{registry.bundleHash}</code>
            </Fact>
          </Facts>
        </Details>
      </div>
      <AgentDetail agent={open} registry={registry} />
    </div>
  );
}

interface RowProps {
  agent: AgentView;
  isOpen: boolean;
  onOpen: () => void;
}

function AgentRow({ agent, isOpen, onOpen }: RowProps): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const term = useTerm();
  const { tasks, disabled, succeeded, timed, latencyMs, costMicros } = agent.measures;
  return (
    // The whole row is clickable. For the keyboard, the button's click bubbles up to it.
    <tr data-open={isOpen || undefined} onClick={onOpen}>
      <th scope="row">
        <button type="button" aria-pressed={isOpen}>
          <strong>{agent.name}</strong> <span className="soft small">{agent.version}</span>{" "}
          <span className="agent-roles soft small">
            {agent.roles.map((role) => term("role", role)).join(", ")}
          </span>
        </button>
      </th>
      <td data-label={t("agents.column.status")}>{term("status", agent.status)}</td>
      <td data-label={t("agents.column.health")}>
        <HealthStatus health={agent.health} />
      </td>
      <td className="figure" data-label={t("agents.column.tasks")}>
        {format.number(tasks)}
      </td>
      <td className="figure" data-label={t("agents.column.reliability")}>
        <Ratio part={succeeded} whole={tasks - disabled} as="percent" />
      </td>
      <td className="figure" data-label={t("agents.column.latency")}>
        <Ratio part={latencyMs} whole={timed} as="duration" />
      </td>
      <td className="figure" data-label={t("agents.column.cost")}>
        {format.money(costMicros)}
      </td>
    </tr>
  );
}
