import { Link } from "@tanstack/react-router";
import { type ReactElement, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import { Icon } from "@/components/Icon";
import { DownloadButton } from "@/records/DownloadButton";

import { PersonRecords } from "./PersonRecords";
import { usePerson } from "./queries";

export function PersonPage({ id }: { id: string }): ReactElement {
  const { t } = useTranslation();
  const file = usePerson(id).data;
  const page = useRef<HTMLDivElement>(null);
  useEffect(() => page.current?.focus(), []);

  return (
    <div className="pane scrolling" ref={page} tabIndex={-1}>
      <header>
        <Link className="link back-link" to="/people">
          <Icon name="previous" />
          {t("people.everyone")}
        </Link>
        <div className="row spread">
          <h1>{file?.employee.name ?? id}</h1>
          {file && (
            <DownloadButton what={{ type: "person", id }}>{t("people.export")}</DownloadButton>
          )}
        </div>
      </header>
      <PersonRecords id={id} />
    </div>
  );
}
