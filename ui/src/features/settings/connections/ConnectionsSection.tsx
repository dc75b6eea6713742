import "./connections.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Empty, Failure, Loading } from "@/components/States";

import { ConnectionCard } from "./ConnectionCard";
import { ConnectionDialog } from "./ConnectionDialog";
import { OutsideCard } from "./OutsideCard";
import { useConnections } from "./queries";
import { Sources } from "./Sources";

export function ConnectionsSection(): ReactElement {
  const { t } = useTranslation();
  const query = useConnections();
  const [adding, setAdding] = useState(false);
  const all = query.data;
  const records = all?.capabilities.filter(({ kind }) => kind === "records") ?? [];
  const outside = all?.capabilities.filter(({ kind }) => kind !== "records") ?? [];
  const systems =
    all?.connections.filter(({ name }) => !outside.some(({ source }) => source === name)) ?? [];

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
            {systems.length === 0 && (
              <div className="card">
                <Empty>{t("connections.none")}</Empty>
              </div>
            )}
            {systems.map((connection) => (
              <ConnectionCard
                key={connection.name}
                connection={connection}
                all={{ ...query.data, capabilities: records }}
              />
            ))}
            {outside.map((capability) => (
              <OutsideCard key={capability.capability} capability={capability} all={query.data} />
            ))}
          </div>
          <Sources capabilities={records} />
        </div>
      )}
      {adding && all !== undefined && (
        <ConnectionDialog editing={null} all={all} onClose={() => setAdding(false)} />
      )}
    </section>
  );
}
