import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { Paged } from "./Paged";

export type Column<Item> = [label: string, cell: (item: Item) => ReactNode];

interface Props<Item> {
  items: Item[];
  /** The first one names each row. */
  columns: Column<Item>[];
  actions?: (item: Item) => ReactNode;
  /** Without it, every row is shown. */
  pageSize?: number;
  label?: string;
  className?: string;
}

export function Table<Item>(props: Props<Item>): ReactElement {
  const { items, columns, actions, pageSize = items.length + 1, label, className = "" } = props;
  const { t } = useTranslation();
  const row = (item: Item, index: number): ReactElement => (
    <tr key={index}>
      {columns.map(([heading, cell], place) =>
        place === 0 ? (
          <th key={place} scope="row">
            {cell(item)}
          </th>
        ) : (
          <td key={place} data-label={heading}>
            <div>{cell(item)}</div>
          </td>
        ),
      )}
      {actions !== undefined && (
        <td>
          <div className="row links end">{actions(item)}</div>
        </td>
      )}
    </tr>
  );
  return (
    <Paged items={items} size={pageSize}>
      {(page) => (
        <table className={`table stacked ${className}`} aria-label={label}>
          <thead>
            <tr>
              {columns.map(([heading], place) => (
                <th key={place} scope="col">
                  {heading}{" "}
                </th>
              ))}
              {actions !== undefined && (
                <th scope="col">
                  <span className="visually-hidden">{t("common.actions")}</span>
                </th>
              )}
            </tr>
          </thead>
          <tbody>{page.map(row)}</tbody>
        </table>
      )}
    </Paged>
  );
}
