import "./figures.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Figures } from "@/backend";
import { Notice } from "@/components/Notice";
import { Empty } from "@/components/States";

import { BarChart } from "./BarChart";
import type { FiguresSearch } from "./period";
import { PermitsBehind } from "./PermitsBehind";

type OpenBar = Pick<FiguresSearch, "chart" | "bar">;

interface Props {
  figures: Figures;
  open: OpenBar;
  onOpen: (open: OpenBar) => void;
}

export function Charts({ figures, open, onOpen }: Props): ReactElement {
  const { t } = useTranslation();
  const { charts, titles, problems } = figures;
  const chart = charts.find(({ id }) => id === open.chart);
  const bar = chart?.bars.find(({ label }) => label === open.bar);
  const isEmpty = charts.every(({ bars }) => bars.length === 0);
  return (
    <>
      {problems.map((problem) => (
        <Notice key={problem} tone="UNKNOWN" role="status">
          {problem}
        </Notice>
      ))}
      {isEmpty && problems.length === 0 && <Empty>{t("figures.empty")}</Empty>}
      {!isEmpty && (
        <>
          <p className="soft small">{t("figures.hint")}</p>
          <div className="charts">
            {charts.map((each) => (
              <BarChart
                key={each.id}
                chart={each}
                onOpen={({ label }) => onOpen({ chart: each.id, bar: label })}
              />
            ))}
          </div>
        </>
      )}
      {chart !== undefined && bar !== undefined && (
        <PermitsBehind chart={chart} bar={bar} titles={titles} onClose={() => onOpen({})} />
      )}
    </>
  );
}
