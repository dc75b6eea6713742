import "@/features/board/board.css";
import "@/features/execution/execution.css";

import { parseDate } from "@internationalized/date";
import { Link, useNavigate, useSearch } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { Failure, Loading } from "@/components/States";
import { Stepper } from "@/components/Stepper";
import { AreasDialog } from "@/features/board/AreasDialog";
import { BoardDownloads } from "@/features/board/BoardDownloads";
import { BoardList } from "@/features/board/BoardList";
import { useMuster } from "@/features/muster/useMuster";
import { WhoIsInside } from "@/features/muster/WhoIsInside";
import { PermitForm } from "@/features/permit/form/PermitForm";
import { REFRESH_MS, STANDING_MS } from "@/records/queries";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";
import { useFormat } from "@/time/useFormat";
import { useNow } from "@/time/useNow";
import { dayOf } from "@/time/wallClock";

export function BoardScreen(): ReactElement {
  const { t } = useTranslation();
  const { site, mayChange } = useSession();
  const navigate = useNavigate();
  const { day = null } = useSearch({ from: "/board" });
  const [precheck, setPrecheck] = useState(false);
  const [dialog, setDialog] = useState<"permit" | "areas" | null>(null);
  const query = useAnswer(
    { type: "board", day, precheck },
    {
      // A pre-check runs every rule on every permit of the day.
      refetchInterval: precheck ? REFRESH_MS : STANDING_MS,
    },
  );
  const muster = useMuster();

  const format = useFormat();
  const now = useNow();
  const shown = parseDate(
    day ?? query.data?.day ?? dayOf(new Date(now).toISOString(), site.timeZone),
  );
  const go = (days: number): void =>
    void navigate({ to: "/board", search: { day: shown.add({ days }).toString() } });

  return (
    <div className="pane">
      <header className="row spread">
        <h1>{t("board.title")}</h1>
        <div className="row">
          <Button onPress={() => setDialog("areas")}>{t("board.areas.offer")}</Button>
          {mayChange.includes("workPermit.save") && (
            <Button variant="primary" onPress={() => setDialog("permit")}>
              {t("permit.form.new")}
            </Button>
          )}
        </div>
      </header>
      <WhoIsInside
        muster={muster}
        link={
          <Link className="link" to="/board/muster">
            {t("muster.open")}
          </Link>
        }
      />
      <div className="row spread">
        <Stepper
          title={format.longDay(shown.toString())}
          previous={t("board.previous")}
          next={t("board.next")}
          onStep={go}
        >
          {day !== null && (
            <Link className="link" to="/board">
              {t("board.today")}
            </Link>
          )}
        </Stepper>
        <Button repeats onPress={() => setPrecheck(!precheck)}>
          {t(precheck ? "board.precheck.hide" : "board.precheck.offer")}
        </Button>
      </div>
      {precheck && (
        <Notice tone="NORMAL" role="status">
          <strong>{t("board.precheck.caveat")}</strong> {t("board.precheck.advice")}
        </Notice>
      )}
      <div className="card board">
        {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
        {query.isPending && <Loading />}
        {query.isSuccess && <BoardList board={query.data} now={now} />}
      </div>
      <BoardDownloads day={day} />
      {dialog === "areas" && <AreasDialog onClose={() => setDialog(null)} />}
      {dialog === "permit" && (
        <PermitForm
          onClose={() => setDialog(null)}
          onSaved={(permitId) => void navigate({ to: "/permits/$permitId", params: { permitId } })}
        />
      )}
    </div>
  );
}
