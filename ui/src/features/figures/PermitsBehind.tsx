import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Bar, Chart, Figures } from "@/backend";
import { ListDialog } from "@/components/ListDialog";
import { Paged } from "@/components/Paged";

const PAGE = 20;

interface Props {
  chart: Chart;
  bar: Bar;
  titles: Figures["titles"];
  onClose: () => void;
}

export function PermitsBehind({ chart, bar, titles, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <ListDialog
      title={t("figures.behind", { chart: chart.title, bar: bar.label })}
      onClose={onClose}
    >
      <p className="soft">{t("figures.permits", { count: bar.permits.length })}</p>
      <Paged items={bar.permits} size={PAGE}>
        {(page) => (
          <ul className="divided permits-behind">
            {page.map((permitId) => (
              <li key={permitId}>
                <Link to="/permits/$permitId" params={{ permitId }}>
                  <strong>{permitId}</strong> <span>{titles[permitId]}</span>
                </Link>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </ListDialog>
  );
}
