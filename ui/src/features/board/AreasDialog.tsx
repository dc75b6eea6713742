import "./board.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Area } from "@/backend";
import { Button } from "@/components/Button";
import { ListDialog } from "@/components/ListDialog";
import { Empty, Failure, Loading } from "@/components/States";
import { ReasonChange } from "@/records/ChangeDialog";
import { FieldValue } from "@/records/described/FieldValue";
import { Supplement } from "@/records/described/Supplement";
import type { Values } from "@/records/described/values";
import { useAreas } from "@/records/queries";
import { useSession } from "@/session/SessionProvider";

import { AlarmStatus } from "./AlarmStatus";
import { AreaForm } from "./AreaForm";
import { lists, nameOf, useAreaFields, useNamesIn } from "./areas";

type Turn = "raise" | "clear";

/** An alarm whose state is unknown can be set either way. */
function turnsOf({ alarm }: Area): Turn[] {
  if (alarm === undefined) return ["raise", "clear"];
  return [alarm ? "clear" : "raise"];
}

export function AreasDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  return (
    <ListDialog title={t("board.areas.title")} onClose={onClose}>
      <AreaList />
    </ListDialog>
  );
}

export function AreaList(): ReactElement {
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const query = useAreas();
  const [editing, setEditing] = useState<Area | null>(null);
  const [alarming, setAlarming] = useState<{ area: Area; turn: Turn } | null>(null);
  const areas = query.data ?? [];
  const maySave = mayChange.includes("area.save");
  const fields = useAreaFields();
  const names = useNamesIn(areas);

  return (
    <div className="stack">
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
          areas.map((area: Area & Values) => {
            const near = areas.filter((other) => lists(area, other) || lists(other, area));
            return (
              <li key={area.id}>
                <div className="row spread" role="group" aria-label={nameOf(area)}>
                  <div>
                    <div className="row">
                      <strong>{nameOf(area)}</strong>
                      <AlarmStatus area={area} />
                    </div>
                    {fields
                      .filter(
                        ({ name }) => area[name] !== false && [area[name] ?? []].flat().length > 0,
                      )
                      .map((field) => (
                        <p key={field.name} className="small">
                          {area[field.name] === true ? (
                            <strong>{field.label}</strong>
                          ) : (
                            <>
                              <span className="soft">{field.label}:</span>{" "}
                              <FieldValue field={field} value={area[field.name]} names={names} />
                            </>
                          )}
                        </p>
                      ))}
                    {near.length > 0 && (
                      <p className="soft small">
                        {t("board.areas.adjacent")}: {near.map(nameOf).join(", ")}
                      </p>
                    )}
                  </div>
                  <div className="row links area-actions">
                    {maySave && (
                      <Button variant="link" onPress={() => setEditing(area)}>
                        {t("board.areas.edit")}
                      </Button>
                    )}
                    <Supplement savedBy="area.save" record={area} />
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
      )}{" "}
    </div>
  );
}
