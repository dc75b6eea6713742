import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

/** Over a table's column of buttons. */
export function ActionsHeader(): ReactElement {
  const { t } = useTranslation();
  return (
    <th scope="col">
      <span className="visually-hidden">{t("common.actions")}</span>
    </th>
  );
}
