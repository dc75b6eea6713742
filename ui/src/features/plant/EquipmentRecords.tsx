import { keepPreviousData } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { RecordKind } from "@/backend";
import { Failure, Loading } from "@/components/States";
import { TextFilter } from "@/components/TextFilter";
import { RecordList } from "@/records/described/RecordList";
import { listIn } from "@/records/described/values";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";

/** The records of one kind that are kept of equipment, such as its inspections. */
export function EquipmentRecords({ kind }: { kind: RecordKind }): ReactElement {
  const { t } = useTranslation();
  const { mayChange } = useSession();

  const [search, setSearch] = useState<string>();
  const { data, error, isPending, refetch } = useAnswer(
    { type: "assets", search: search ?? "" },
    { placeholderData: keepPreviousData },
  );
  const rows = error === null ? data?.rows : undefined;

  return (
    <div className="stack">
      <div className="plant-bar">
        <TextFilter label={t("records.equipment.tag")} value={search} onChange={setSearch} />
        <p className="soft" role="status">
          {rows && t("people.listed", { shown: rows.length, total: data?.total })}
        </p>
      </div>
      {error !== null && <Failure error={error} onRetry={refetch} />}
      {isPending ? (
        <Loading />
      ) : (
        <RecordList
          kind={kind}
          records={rows?.flatMap(({ records }) => listIn(records, kind.plural) ?? [])}
          may={mayChange}
        />
      )}
    </div>
  );
}
