import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ContextField } from "@/backend";
import { Table } from "@/components/Table";

import { useTerm } from "./useTerm";

/** One row for each record and sensitivity. */
export function VisibleFields({ context }: { context: ContextField[] }): ReactElement {
  const { t } = useTranslation();
  const term = useTerm();
  const rows = new Map<string, { record: string; sensitivity: string; fields: string[] }>();
  for (const { record, sensitivity, field } of context) {
    const key = `${record}/${sensitivity}`;
    rows.set(key, { record, sensitivity, fields: [...(rows.get(key)?.fields ?? []), field] });
  }

  return (
    <section>
      <h3 className="eyebrow">{t("agents.contract.context")}</h3>
      {rows.size === 0 ? (
        <p className="soft">{t("agents.contract.noContext")}</p>
      ) : (
        <Table
          className="visible-fields"
          label={t("agents.contract.context")}
          items={[...rows.values()]}
          columns={[
            [t("agents.contract.record"), ({ record }) => record],
            [t("agents.contract.fields"), ({ fields }) => fields.join(", ")],
            [
              t("agents.contract.sensitivity"),
              ({ sensitivity }) => (
                <span data-sensitivity={sensitivity}>{term("sensitivity", sensitivity)}</span>
              ),
            ],
          ]}
        />
      )}
    </section>
  );
}
