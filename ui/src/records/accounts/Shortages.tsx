import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";

import { type Holder, shortages } from "./rules";

/** Says now what would otherwise be found out with a crew waiting. */
export function Shortages({ accounts }: { accounts: Holder[] }): ReactElement {
  const { t } = useTranslation();
  return (
    <>
      {shortages(accounts).map((shortage) => (
        <Notice
          key={shortage}
          tone={shortage === "twoApprovers" ? "NORMAL" : "UNKNOWN"}
          role="status"
        >
          {t(`accounts.shortage.${shortage}`)}
        </Notice>
      ))}
    </>
  );
}
