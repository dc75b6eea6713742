import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ContextField } from "@/backend";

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
        <table className="table visible-fields" aria-label={t("agents.contract.context")}>
          <thead>
            <tr>
              <th scope="col">{t("agents.contract.record")}</th>
              <th scope="col">{t("agents.contract.fields")}</th>
              <th scope="col">{t("agents.contract.sensitivity")}</th>
            </tr>
          </thead>
          <tbody>
            {[...rows].map(([key, { record, sensitivity, fields }]) => (
              <tr key={key}>
                <th scope="row">{record}</th>
                <td>{fields.join(", ")}</td>
                <td data-sensitivity={sensitivity}>{term("sensitivity", sensitivity)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}
