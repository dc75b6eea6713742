import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { MusterJob } from "@/backend";
import { Status } from "@/components/Status";
import { StatusLabel } from "@/records/permits/StatusLabel";

import { isUncounted } from "./count";

interface Props {
  job: MusterJob;
  name: string | null;
  detail: string | null;
}

/** A link to the permit, and whatever is not as it should be with people at work. */
export function JobHeading({ job, name, detail }: Props): ReactElement {
  const { t } = useTranslation();
  const { permitId, status } = job;
  return (
    <div className="muster-heading">
      <Link to="/permits/$permitId" params={{ permitId }}>
        {name ? `${name} · ${permitId}` : permitId}
      </Link>
      {detail && <span className="soft">{detail}</span>}
      {status !== "ACCEPTED" && <StatusLabel status={status} />}
      {isUncounted(job) && <Status tone="UNKNOWN">{t("muster.uncounted")}</Status>}
    </div>
  );
}
