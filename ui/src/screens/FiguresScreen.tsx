import "@/features/execution/execution.css";
import "@/features/people/people.css";

import { useNavigate, useSearch } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Failure, Loading } from "@/components/States";
import { Charts } from "@/features/figures/Charts";
import { monthOf } from "@/features/figures/period";
import { PeriodBar } from "@/features/figures/PeriodBar";
import { useFigures } from "@/features/figures/useFigures";
import { DownloadButton } from "@/records/DownloadButton";
import { useSession } from "@/session/SessionProvider";
import { dayOf } from "@/time/wallClock";

export function FiguresScreen(): ReactElement {
  const { t } = useTranslation();
  const { site } = useSession();
  const navigate = useNavigate({ from: "/figures" });
  const { from, to, ...open } = useSearch({ from: "/figures" });
  const [today] = useState(() => dayOf(new Date().toISOString(), site.timeZone));
  const period = from === undefined || to === undefined ? monthOf(today) : { from, to };
  const query = useFigures(period);

  return (
    <div className="pane scrolling figures">
      <header className="row spread">
        <h1>{t("figures.title")}</h1>
        <div className="row">
          {(["xlsx", "csv"] as const).map((format) => (
            <DownloadButton key={format} what={{ type: "figures", ...period, format }}>
              {t(`board.${format}`)}
            </DownloadButton>
          ))}
        </div>
      </header>
      <PeriodBar period={period} today={today} onChange={(search) => void navigate({ search })} />
      {query.isPending && <Loading />}
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.isSuccess && (
        <Charts
          figures={query.data}
          open={open}
          onOpen={(bar) => void navigate({ search: { from, to, ...bar }, replace: true })}
        />
      )}
    </div>
  );
}
