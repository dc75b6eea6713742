import "./connections.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Empty, Failure, Loading } from "@/components/States";

import { ConnectionCard } from "./ConnectionCard";
import { ConnectionDialog } from "./ConnectionDialog";
import { useConnections } from "./queries";
import { Sources } from "./Sources";

export function ConnectionsSection(): ReactElement {
  const { t } = useTranslation();
  const query = useConnections();
  const [adding, setAdding] = useState(false);
  const all = query.data;

  return (
    <section className="stack" aria-label={t("connections.title")}>
      <header>
        <div>
          <h2>{t("connections.title")}</h2>
          <p className="soft">{t("connections.about")}</p>
        </div>
        {all !== undefined && (
          <Button variant="primary" onPress={() => setAdding(true)}>
            {t("connections.add")}
          </Button>
        )}
      </header>
      {query.isPending && <Loading />}
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.isSuccess && (
        <div className="connections">
          <div className="stack">
            {query.data.connections.length === 0 && (
              <div className="card">
                <Empty>{t("connections.none")}</Empty>
              </div>
            )}
            {query.data.connections.map((connection) => (
              <ConnectionCard key={connection.name} connection={connection} all={query.data} />
            ))}
          </div>
          <Sources capabilities={query.data.capabilities} />
        </div>
      )}
      {adding && all !== undefined && (
        <ConnectionDialog editing={null} all={all} onClose={() => setAdding(false)} />
      )}
    </section>
  );
}
