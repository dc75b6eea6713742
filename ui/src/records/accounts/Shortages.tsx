import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";

import { type Holder, shortages } from "./rules";

/** Warns of too few approvers or officers now, before a crew is kept waiting. */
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
