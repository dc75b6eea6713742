import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { RecordKind } from "@/backend";
import { Button } from "@/components/Button";
import { ListDialog } from "@/components/ListDialog";
import { Notice } from "@/components/Notice";
import { type Column, Table } from "@/components/Table";
import { FieldValue } from "@/records/described/FieldValue";
import { ThingForm } from "@/records/described/ThingForm";
import { tagOf } from "@/records/described/things";
import type { Values } from "@/records/described/values";
import { DownloadButton } from "@/records/DownloadButton";
import { useAnswer } from "@/session/useAnswer";

/** Offers what permits have named, and the plant lacks, as the start of its register. */
export function Unlisted({ kind }: { kind: RecordKind }): ReactElement | null {
  const { t } = useTranslation();
  const { rows = [], names } = useAnswer({ type: "unlistedAssets" }).data ?? {};
  const [open, setOpen] = useState(false);
  const [adding, setAdding] = useState<Values | null>(null);
  if (rows.length === 0) return null;
  const columns = kind.fields
    .filter(({ name }) => rows.some((row) => name in row))
    .map((field): Column<Values> => [
      field.label,
      (row) => (
        <FieldValue field={{ ...field, required: false }} value={row[field.name]} names={names} />
      ),
    ]);
  return (
    <>
      <Notice
        tone="UNKNOWN"
        action={<Button onPress={() => setOpen(true)}>{t("plant.unlisted.offer")}</Button>}
      >
        {t("plant.unlisted.count", { count: rows.length })}
      </Notice>
      {open && (
        <ListDialog title={t("plant.unlisted.title")} onClose={() => setOpen(false)}>
          <p>{t("plant.unlisted.about")}</p>
          <div>
            <DownloadButton what={{ type: "unlistedAssets", format: "xlsx" }}>
              {t("board.xlsx")}
            </DownloadButton>
          </div>
          <Table
            pageSize={20}
            items={rows}
            columns={columns}
            actions={(row) => (
              <Button
                variant="link"
                aria-label={t("plant.addTag", { tag: tagOf(row) })}
                onPress={() => setAdding(row)}
              >
                {t("plant.add")}
              </Button>
            )}
          />
          {adding !== null && (
            <ThingForm kind={kind} start={adding} onClose={() => setAdding(null)} />
          )}
        </ListDialog>
      )}
    </>
  );
}
