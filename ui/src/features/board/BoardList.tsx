import { Link } from "@tanstack/react-router";
import { type ReactElement, useMemo } from "react";
import { useTranslation } from "react-i18next";

import type { Board, BoardPermit, Precheck } from "@/backend";
import { Empty } from "@/components/States";
import { Status, VERDICT_LOOKS } from "@/components/Status";
import { VirtualList } from "@/components/VirtualList";
import { Findings } from "@/records/executions/Findings";
import { StandingNow } from "@/records/permits/StandingNow";
import { StatusLabel } from "@/records/permits/StatusLabel";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

import { AlarmStatus } from "./AlarmStatus";
import { type BoardRow, boardRows, dayScale } from "./layout";

const HOURS = ["00", "03", "06", "09", "12", "15", "18", "21"];
const keyOf = ({ key }: BoardRow): string => key;

export function BoardList({ board, now }: { board: Board; now: number }): ReactElement {
  const { t } = useTranslation();
  const { timeZone } = useSession().site;
  const rows = useMemo(() => boardRows(board), [board]);
  const place = useMemo(() => dayScale(board.day, timeZone), [board.day, timeZone]);
  if (rows.length === 0) return <Empty>{t("board.empty")}</Empty>;
  return (
    <>
      <div className="board-line board-hours" aria-hidden="true">
        <div>
          {HOURS.map((hour) => (
            <span key={hour}>{hour}:00</span>
          ))}
        </div>
      </div>
      <VirtualList label={t("board.list")} items={rows} keyOf={keyOf} rowHeightPx={48}>
        {(row) =>
          "area" in row ? (
            <div className="board-area row links" data-alarm={row.area.alarm}>
              <h3>{row.area.name ?? row.area.id ?? t("board.noArea")}</h3>
              <AlarmStatus area={row.area} />
            </div>
          ) : (
            <PermitRow permit={row.permit} place={place} now={now} />
          )
        }
      </VirtualList>
    </>
  );
}

interface RowProps {
  permit: BoardPermit;
  place: (ms: number) => number;
  now: number;
}

function PermitRow({ permit, place, now }: RowProps): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { id, title, status, startsAt, endsAt, overdue, clashes, alerts, precheck } = permit;
  const { now: standing } = permit;
  const dated = startsAt !== null && endsAt !== null;
  const percent = (share: number): string => `${share * 100}%`;
  const failing =
    overdue || standing?.tone === "FAILED" || alerts.some(({ tone }) => tone === "FAILED");
  return (
    <div className="board-permit">
      <div className="board-line">
        <div>
          <Link className="board-link" to="/permits/$permitId" params={{ permitId: id }}>
            {title ? `${id} · ${title}` : id}
          </Link>
          <p className="soft small board-summary">
            {[permit.work.join(", "), dated ? format.period(startsAt, endsAt) : t("board.undated")]
              .filter(Boolean)
              .join(" · ")}
          </p>
        </div>
        <div className="board-status">
          <StatusLabel status={status} />
          {overdue && (
            <Status tone="FAILED" icon="clock">
              {t("permit.overdue")}
            </Status>
          )}
        </div>
        <div className="board-track" aria-hidden="true">
          {dated && (
            <span
              className="board-bar"
              data-status={status}
              data-troubled={clashes.length + alerts.length > 0 || standing?.clear === false}
              data-failing={failing}
              style={{
                left: percent(place(Date.parse(startsAt))),
                right: percent(1 - place(Date.parse(endsAt))),
              }}
            />
          )}
          {place(now) > 0 && place(now) < 1 && (
            <span className="board-now" style={{ left: percent(place(now)) }} />
          )}
        </div>
      </div>
      {(standing?.clear === false || alerts.length === 0) && (
        <StandingNow now={standing} beside={alerts.map(({ message }) => message)} />
      )}
      {alerts.map((alert) => (
        <p key={alert.id} className="small">
          <Status tone={alert.tone}>{alert.title}:</Status> {alert.message}
        </p>
      ))}
      {clashes.map((clash) => (
        <p key={clash} className="small">
          <Status tone="CONFLICT">{t("board.clash")}:</Status> {clash}
        </p>
      ))}
      {precheck !== null && <Prechecked precheck={precheck} clashing={clashes.length > 0} />}
    </div>
  );
}

function Prechecked({
  precheck: { verdict, crew, problems, due },
  clashing,
}: {
  precheck: Precheck;
  clashing: boolean;
}): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="board-precheck">
      <Status tone={VERDICT_LOOKS[verdict].tone}>
        {t(`board.precheck.${verdict === "PASS" && clashing ? "onlyClash" : verdict}`)}
      </Status>
      <Findings findings={[...crew.flatMap((person) => person.problems), ...problems]} />
      {due.length > 0 && (
        <p className="small">
          <Status tone="NORMAL" icon="clock">
            {t("board.precheck.due", { rules: due.map(({ title }) => title).join(", ") })}
          </Status>
        </p>
      )}
    </div>
  );
}
