import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { AgentView } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/Notice";
import { ReasonDialog } from "@/components/ReasonDialog";

import { useAgentSwitch } from "./queries";

export function AgentSwitch({ agent }: { agent: AgentView }): ReactElement {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  const disable = useAgentSwitch(agent.agentId);
  const enable = useAgentSwitch(agent.agentId);
  const disabled = agent.disabledBecause !== null;

  function close(): void {
    setAsking(false);
    disable.reset();
  }

  return (
    <>
      <Button
        variant="link"
        isPending={enable.isPending}
        onPress={() => (disabled ? enable.mutate(null) : setAsking(true))}
      >
        {disabled ? t("agents.enable") : t("agents.disable.offer")}
      </Button>
      <ErrorNotice error={enable.error} />
      {asking && (
        <ReasonDialog
          draftKey={["disableAgent", agent.agentId]}
          title={t("agents.disable.title", { agent: agent.name })}
          action={t("agents.disable.action")}
          variant="danger"
          progress={disable}
          send={(reason) => disable.mutateAsync(reason, { onSuccess: close })}
          onClose={close}
        >
          <p>{t("agents.disable.consequence")}</p>
        </ReasonDialog>
      )}
    </>
  );
}
