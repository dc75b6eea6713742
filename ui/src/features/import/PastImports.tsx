import { useQuery } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { PastImport } from "@/backend";
import { ActionsHeader } from "@/components/ActionsHeader";
import { Button } from "@/components/Button";
import { Paged } from "@/components/Paged";
import { Section } from "@/components/Section";
import { Failure, Loading } from "@/components/States";
import { ChangeDialog } from "@/records/ChangeDialog";
import { useSession } from "@/session/SessionProvider";
import { useFormat } from "@/time/useFormat";

const COUNTS = ["added", "updated", "leftOut"] as const;

export function PastImports({ onUndone }: { onUndone: () => void }): ReactElement {
  const { t } = useTranslation();
  const { ask, mayChange } = useSession();
  const format = useFormat();
  const query = useQuery({ queryKey: ["imports"], queryFn: () => ask({ type: "imports" }) });
  const [undoing, setUndoing] = useState<PastImport | null>(null);

  const row = (past: PastImport): ReactElement => (
    <tr key={past.id}>
      <th scope="row">{past.name}</th>
      <td>{t(`imports.kind.${past.kind}`)}</td>
      <td>
        <time dateTime={past.at}>{format.dateTime(past.at)}</time>
      </td>
      <td>{past.by}</td>
      {COUNTS.map((count) => (
        <td key={count}>{format.number(past[count])}</td>
      ))}
      <td>
        <div className="row end">
          {past.undoneBy !== null && (
            <span className="soft">{t("imports.undo.by", { name: past.undoneBy })}</span>
          )}
          {past.undoneBy === null && mayChange.includes("import.undo") && (
            <Button variant="link" onPress={() => setUndoing(past)}>
              {t("imports.undo.offer")}
            </Button>
          )}
        </div>
      </td>
    </tr>
  );

  return (
    <Section title={t("imports.past.title")}>
      {query.isPending && <Loading />}
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.isSuccess && query.data.length === 0 && (
        <p className="soft">{t("imports.past.none")}</p>
      )}
      {query.isSuccess && query.data.length > 0 && (
        <Paged items={query.data} size={20}>
          {(page) => (
            <table className="table">
              <thead>
                <tr>
                  {(["file", "kind", "at", "by"] as const).map((column) => (
                    <th key={column} scope="col">
                      {t(`imports.past.${column}`)}
                    </th>
                  ))}
                  {COUNTS.map((count) => (
                    <th key={count} scope="col">
                      {t(`imports.count.${count}`)}
                    </th>
                  ))}
                  <ActionsHeader />
                </tr>
              </thead>
              <tbody>{page.map(row)}</tbody>
            </table>
          )}
        </Paged>
      )}
      {undoing !== null && (
        <ChangeDialog
          variant="danger"
          title={t("imports.undo.title", { name: undoing.name })}
          action={t("imports.undo.action")}
          change={() => ({ type: "import.undo", id: undoing.id })}
          onClose={() => setUndoing(null)}
          onSaved={() => {
            setUndoing(null);
            onUndone();
          }}
        >
          <p>{t("imports.undo.consequence")}</p>
        </ChangeDialog>
      )}
    </Section>
  );
}
