import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Connections, ConnectionView } from "@/backend";
import { Button } from "@/components/Button";
import { Fact, Facts } from "@/components/Facts";
import { HealthStatus } from "@/components/HealthStatus";
import { Status } from "@/components/Status";

import { ConnectionDialog } from "./ConnectionDialog";
import { SourceChange } from "./SourceChange";
import { TestDialog } from "./TestDialog";

interface Props {
  connection: ConnectionView;
  all: Connections;
}

export function ConnectionCard({ connection, all }: Props): ReactElement {
  const { t } = useTranslation();
  const { name, url, duty, official, allowHttp, auth, mapping, health } = connection;
  const [open, setOpen] = useState<"test" | "edit" | "disconnect" | null>(null);
  const answered = all.capabilities.filter(({ capability }) =>
    connection.capabilities.includes(capability),
  );
  const close = (): void => setOpen(null);

  return (
    <article className="connection card padded stack tight" aria-label={name}>
      <header>
        <h3>{name}</h3>
        <HealthStatus health={health} />
      </header>
      <Facts>
        <Fact label={t("connections.address")}>
          <p>{url}</p>
          {allowHttp && (
            <Status tone="UNKNOWN" icon="warning">
              {t("connections.httpAllowed")}
            </Status>
          )}
        </Fact>
        <Fact label={t("connections.duty.label")}>{t(`connections.duty.${duty}`)}</Fact>
        <Fact label={t("connections.authority.label")}>
          {official ? (
            t("connections.authority.official")
          ) : (
            <Status tone="UNKNOWN" icon="warning">
              {t("connections.authority.unofficial")}
            </Status>
          )}
        </Fact>
        <Fact label={t("connections.auth.label")}>{t(`connections.auth.${auth.type}`)}</Fact>
        <Fact label={t("connections.capabilities.label")}>
          {answered.length === all.capabilities.length
            ? t("connections.capabilities.every")
            : answered.map(({ title }) => title).join(", ")}
          {mapping !== null && <span className="soft"> · {t("connections.mapped")}</span>}
        </Fact>
      </Facts>
      <div className="row">
        {(["test", "edit", "disconnect"] as const).map((action) => (
          <Button key={action} variant="link" onPress={() => setOpen(action)}>
            {t(`connections.${action}.offer`)}
          </Button>
        ))}
      </div>
      {open === "test" && <TestDialog name={name} onClose={close} />}
      {open === "edit" && <ConnectionDialog editing={connection} all={all} onClose={close} />}
      {open === "disconnect" && (
        <SourceChange
          variant="danger"
          title={t("connections.disconnect.title", { name })}
          action={t("connections.disconnect.action")}
          request={() => ({ type: "disconnect", name })}
          onClose={close}
        >
          <p>{t(`connections.disconnect.${duty === "PRIMARY" ? "primary" : "other"}`)}</p>
        </SourceChange>
      )}
    </article>
  );
}
