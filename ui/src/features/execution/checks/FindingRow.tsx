import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { FindingView } from "@/backend";
import { findingTitle } from "@/records/executions/finding";
import { FindingStatus } from "@/records/executions/FindingStatus";

import type { Selecting } from "../selection";
import { Basis } from "./Basis";
import { FindingButton } from "./FindingButton";

interface Props extends Selecting {
  finding: FindingView;
  /** Leaves out the message, which a group shows once for all its findings. */
  brief?: boolean;
}

export function FindingRow({ finding, brief, ...selecting }: Props): ReactElement {
  const { t } = useTranslation();
  const { health, verdict, message } = finding;
  return (
    <FindingButton className="finding" finding={finding} {...selecting}>
      <span className="finding-top">
        <FindingStatus finding={finding} />
        <strong>{findingTitle(finding) || t("checks.private.title")}</strong>
        <Basis finding={finding} />
      </span>
      {health && verdict !== "PASS" && <span className="soft">{t("checks.private.open")}</span>}
      {!health && brief !== true && <span>{message}</span>}
    </FindingButton>
  );
}
