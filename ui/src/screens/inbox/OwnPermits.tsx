import "@/features/inbox/inbox.css";

import { Link, useNavigate } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Paged } from "@/components/Paged";
import { Empty, Failure, Loading } from "@/components/States";
import { InboxSummary } from "@/features/inbox/InboxLink";
import { inboxRows } from "@/features/inbox/rows";
import { PermitForm } from "@/features/permit/form/PermitForm";
import { useInbox } from "@/records/inbox/InboxProvider";
import { JobLink } from "@/records/job/JobLink";
import { useSession } from "@/session/SessionProvider";

/** The inbox of someone who sees only the permits that they asked for, or work under. */
export function OwnPermits(): ReactElement {
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const navigate = useNavigate();
  const { query, items } = useInbox();
  const [asking, setAsking] = useState(false);
  const mayAsk = mayChange.includes("workPermit.save");
  const isCrew = mayChange.includes("workPermit.accept");

  return (
    <div className="pane own-permits">
      <header className="row spread">
        <div>
          <h1>{t("own.title")}</h1>
          <p className="soft">{query.data?.firm}</p>
        </div>
        {mayAsk && (
          <Button variant="primary" onPress={() => setAsking(true)}>
            {t("permit.form.new")}
          </Button>
        )}
      </header>
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.isPending && <Loading />}
      {query.isSuccess && items.length === 0 && (
        <Empty>{t(mayAsk ? "own.noneAsked" : "own.noneCrewed")}</Empty>
      )}
      {query.isSuccess && items.length > 0 && (
        <Paged items={items}>
          {(page) => (
            <nav className="card" aria-label={t("own.title")}>
              {inboxRows(page).map((row) =>
                row.kind === "heading" ? (
                  <h2 key={row.key} className="eyebrow">
                    {t(`own.section.${row.section}`)}
                  </h2>
                ) : (
                  <div
                    key={row.key}
                    className="own-permit"
                    role="group"
                    aria-label={row.item.permitId}
                  >
                    <Link
                      className="inbox-item"
                      to="/permits/$permitId"
                      params={{ permitId: row.item.permitId }}
                    >
                      <InboxSummary item={row.item} />
                    </Link>
                    {isCrew && <JobLink id={row.item.permitId} button />}
                  </div>
                ),
              )}
            </nav>
          )}
        </Paged>
      )}
      {asking && (
        <PermitForm
          onClose={() => setAsking(false)}
          onSaved={(permitId) => void navigate({ to: "/permits/$permitId", params: { permitId } })}
        />
      )}
    </div>
  );
}
