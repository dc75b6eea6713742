import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { CapabilityView, Connections } from "@/backend";
import { Button } from "@/components/Button";
import { Fact, Facts } from "@/components/Facts";
import { HealthStatus } from "@/components/HealthStatus";
import { Status } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

import { OutsideDialog } from "./OutsideDialog";
import { SourceChange } from "./SourceChange";

interface Props {
  capability: CapabilityView;
  all: Connections;
}

/** A model or a remote agent, which is off until it has a connection of its own. */
export function OutsideCard({ capability, all }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const [open, setOpen] = useState<"edit" | "disconnect" | null>(null);
  const connection = all.connections.find(({ name }) => name === capability.source) ?? null;
  const kind = capability.kind === "model" ? "model" : "agent";
  const alone = kind === "model" && all.capabilities.filter((it) => it.kind === kind).length === 1;
  const title = t(`connections.outside.${kind}.title`) + (alone ? "" : `: ${capability.title}`);
  const close = (): void => setOpen(null);

  return (
    <article className="connection card padded stack tight" aria-label={title}>
      <header>
        <h3>{title}</h3>
        {connection === null ? (
          <Status tone="NORMAL" icon="dash">
            {t("connections.outside.off")}
          </Status>
        ) : (
          <HealthStatus health={connection.health} />
        )}
      </header>
      <p className="soft">{t(`connections.outside.${kind}.about`)}</p>
      {connection !== null && (
        <Facts>
          <Fact label={t("connections.address")}>
            <p>{connection.url}</p>
            {connection.allowHttp && (
              <Status tone="UNKNOWN" icon="warning">
                {t("connections.httpAllowed")}
              </Status>
            )}
          </Fact>
          {!connection.official && (
            <Fact label={t("connections.authority.label")}>
              <Status tone="UNKNOWN" icon="warning">
                {t("connections.authority.unofficial")}
              </Status>
            </Fact>
          )}
          {connection.model === null ? (
            <Fact label={t("connections.outside.agent.key")}>
              <code>{all.credentialKey}</code>
            </Fact>
          ) : (
            <>
              <Fact label={t("connections.outside.model.name")}>{connection.model.name}</Fact>
              <Fact label={t("connections.outside.model.key")}>
                {connection.auth.type === "none"
                  ? t("connections.auth.none")
                  : t("connections.outside.model.keyStored")}
              </Fact>
              <Fact label={t("connections.outside.model.prices")}>
                {t("connections.outside.model.priced", {
                  input: format.money(connection.model.inputPrice),
                  output: format.money(connection.model.outputPrice),
                })}
              </Fact>
            </>
          )}
        </Facts>
      )}
      <div className="row">
        <Button variant="link" onPress={() => setOpen("edit")}>
          {t(connection === null ? "connections.outside.offer" : "connections.edit.offer")}
        </Button>
        {connection !== null && (
          <Button variant="link" onPress={() => setOpen("disconnect")}>
            {t("connections.disconnect.offer")}
          </Button>
        )}
      </div>
      {open === "edit" && (
        <OutsideDialog
          title={title}
          kind={kind}
          capability={capability.capability}
          editing={connection}
          credentialKey={all.credentialKey}
          onClose={close}
        />
      )}
      {open === "disconnect" && connection !== null && (
        <SourceChange
          variant="danger"
          title={t("connections.disconnect.title", { name: connection.name })}
          action={t("connections.disconnect.action")}
          request={() => ({ type: "disconnect", name: connection.name })}
          onClose={close}
        >
          <p>{t(`connections.outside.${kind}.disconnect`)}</p>
        </SourceChange>
      )}
    </article>
  );
}
