import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { EmployeeStatus } from "@/backend";
import { Status } from "@/components/Status";
import { Unreadable } from "@/records/Unreadable";

export function EmploymentStatus({ status }: { status: EmployeeStatus | null }): ReactElement {
  const { t } = useTranslation();
  if (status === null) return <Unreadable />;
  const words = t(`people.status.${status}`);
  return status === "ACTIVE" ? <>{words}</> : <Status tone="FAILED">{words}</Status>;
}
