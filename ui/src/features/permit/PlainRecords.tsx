import type { ReactElement } from "react";

import type { PermitFile } from "@/backend";
import { answersField, usePlainKinds } from "@/records/described/kinds";
import { RecordList } from "@/records/described/RecordList";
import { listIn } from "@/records/described/values";

/** The bundle's own kinds of record, of this permit and of its equipment. */
export function PlainRecords({ id, file }: { id: string; file: PermitFile }): ReactElement[] {
  const { assetIds = [] } = file.permit;
  const only = assetIds.length === 1 ? assetIds[0] : undefined;
  const kinds = usePlainKinds("permit", "asset").filter((kind) => answersField(kind) === undefined);
  return kinds.map((kind) => {
    const records = listIn(file.records, kind.plural);
    const doubtful = records?.length === 0 && file.sourceProblems.length > 0;
    return (
      <RecordList
        key={kind.name}
        kind={kind}
        records={doubtful ? undefined : records}
        may={file.may}
        names={file.names}
        {...(kind.of === "asset" ? { owner: only, assets: assetIds } : { owner: id })}
      />
    );
  });
}
