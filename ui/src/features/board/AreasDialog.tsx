import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Area } from "@/backend";
import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { Fact, Facts } from "@/components/Facts";
import { Field } from "@/components/Field";
import { ListDialog } from "@/components/ListDialog";
import { Empty, Failure, Loading } from "@/components/States";
import { Status } from "@/components/Status";
import { toggled } from "@/components/toggled";
import { ChangeDialog, ReasonChange } from "@/records/ChangeDialog";
import { useAreas } from "@/records/queries";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";

const nameOf = ({ name, id }: Area): string => name ?? id ?? "";

type Turn = "raise" | "clear";

/** An alarm whose state is unknown can be set either way. */
function turnsOf({ alarm }: Area): Turn[] {
  if (alarm === undefined) return ["raise", "clear"];
  return [alarm ? "clear" : "raise"];
}

export function AlarmStatus({ area: { alarm, alarmReason } }: { area: Area }): ReactElement | null {
  const { t } = useTranslation();
  if (alarm === false) return null;
  return alarm ? (
    <Status tone="FAILED" icon="warning">
      {t("board.alarm.on")}
      {alarmReason !== undefined && `: ${alarmReason}`}
    </Status>
  ) : (
    <Status tone="UNKNOWN">{t("board.alarm.unknown")}</Status>
  );
}

export function AreasDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const query = useAreas();
  const [editing, setEditing] = useState<Area | null>(null);
  const [alarming, setAlarming] = useState<{ area: Area; turn: Turn } | null>(null);
  const areas = query.data ?? [];
  const maySave = mayChange.includes("area.save");

  return (
    <ListDialog title={t("board.areas.title")} onClose={onClose}>
      {maySave && (
        <div>
          <Button onPress={() => setEditing({})}>{t("board.areas.add")}</Button>
        </div>
      )}
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.isPending && <Loading />}
      {query.isSuccess && areas.length === 0 && <Empty>{t("board.areas.empty")}</Empty>}
      <ul className="divided">
        {query.isSuccess &&
          areas.map((area) => {
            const near = areas.filter((other) => lists(area, other) || lists(other, area));
            return (
              <li key={area.id}>
                <div className="row spread" role="group" aria-label={nameOf(area)}>
                  <div>
                    <div className="row">
                      <strong>{nameOf(area)}</strong>
                      <AlarmStatus area={area} />
                    </div>
                    {near.length > 0 && (
                      <p className="soft small">
                        {t("board.areas.adjacent")}: {near.map(nameOf).join(", ")}
                      </p>
                    )}
                  </div>
                  <div className="row links">
                    {maySave && (
                      <Button variant="link" onPress={() => setEditing(area)}>
                        {t("board.areas.edit")}
                      </Button>
                    )}
                    {mayChange.includes("area.setAlarm") &&
                      turnsOf(area).map((turn) => (
                        <Button key={turn} onPress={() => setAlarming({ area, turn })}>
                          {t(`board.alarm.${turn}.offer`)}
                        </Button>
                      ))}
                  </div>
                </div>
              </li>
            );
          })}
      </ul>
      {editing !== null && (
        <AreaForm from={editing} areas={areas} onClose={() => setEditing(null)} />
      )}
      {alarming !== null && (
        <ReasonChange
          draftKey={["alarm", alarming.area.id, alarming.turn]}
          title={t(`board.alarm.${alarming.turn}.title`, { area: nameOf(alarming.area) })}
          action={t(`board.alarm.${alarming.turn}.action`)}
          variant={alarming.turn === "raise" ? "danger" : "primary"}
          consequence={t(`board.alarm.${alarming.turn}.consequence`)}
          change={(reason) => ({
            type: "area.setAlarm",
            id: alarming.area.id ?? "",
            alarm: alarming.turn === "raise",
            reason,
          })}
          onClose={() => setAlarming(null)}
        />
      )}
    </ListDialog>
  );
}

function lists({ adjacent = [] }: Area, { id = "" }: Area): boolean {
  return adjacent.includes(id);
}

function AreaForm({
  from,
  areas,
  onClose,
}: {
  from: Area;
  areas: Area[];
  onClose: () => void;
}): ReactElement {
  const { t } = useTranslation();
  const now = areas.find(({ id }) => id === from.id);
  const start = now ?? from;
  const draft = useDraft(["area", from.id], {
    name: start.name ?? "",
    adjacent: start.adjacent ?? [],
    was: from.id === undefined ? undefined : start,
  });
  const { name, adjacent, was } = draft.value;
  const others = areas.filter(({ id }) => id !== from.id);
  return (
    <ChangeDialog
      draft={draft}
      edited={{
        now:
          now === undefined ? null : (
            <Facts>
              <Fact label={t("board.areas.name")}>
                {nameOf(now)} <AlarmStatus area={now} />
              </Fact>
              <Fact label={t("board.areas.adjacent")}>
                {others
                  .filter((other) => lists(now, other))
                  .map(nameOf)
                  .join(", ") || "–"}
              </Fact>
            </Facts>
          ),
        onKeep: () => draft.edit({ was: now }),
      }}
      title={from.id === undefined ? t("board.areas.new") : nameOf(from)}
      action={t("board.areas.save")}
      change={() => ({
        type: "area.save",
        area: { id: from.id, name: name.trim(), adjacent },
        was,
      })}
      onClose={onClose}
    >
      <Field
        autoFocus
        label={t("board.areas.name")}
        value={name}
        onChange={(name) => draft.edit({ name })}
      />
      {others.length > 0 && (
        <fieldset>
          <legend>{t("board.areas.adjacent")}</legend>
          <p className="soft small">{t("board.areas.adjacentHint")}</p>
          {others.map((other) => (
            <Checkbox
              key={other.id}
              checked={lists({ adjacent }, other)}
              onChange={(on) => draft.edit({ adjacent: toggled(adjacent, other.id ?? "", on) })}
            >
              {nameOf(other)}{" "}
              {lists(other, from) && <span className="soft">{t("board.areas.statedThere")}</span>}
            </Checkbox>
          ))}
        </fieldset>
      )}
    </ChangeDialog>
  );
}
