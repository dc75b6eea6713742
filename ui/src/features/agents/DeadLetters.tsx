import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { DeadLetter } from "@/backend";
import { Paged } from "@/components/Paged";
import { Empty } from "@/components/States";
import { Message } from "@/records/executions/Message";
import { useSession } from "@/session/SessionProvider";

export function DeadLetters({ letters }: { letters: DeadLetter[] }): ReactElement {
  const { t } = useTranslation();
  const { mayRead } = useSession();
  if (letters.length === 0) {
    return (
      <Empty>
        <h2>{t("agents.dead.none")}</h2>
        <p>{t("agents.dead.noneHint")}</p>
      </Empty>
    );
  }

  return (
    <div className="sections dead-letters">
      <Paged items={letters}>
        {(page, from) => (
          <ol className="messages">
            {page.map(({ executionId, message }, index) => (
              // Counted from the oldest, since new ones arrive at the top.
              <Message key={letters.length - from - index} message={message}>
                {mayRead ? (
                  <Link to="/inbox/executions/$executionId" params={{ executionId }}>
                    {t("agents.dead.open")}
                  </Link>
                ) : (
                  <span className="soft">
                    {t("execution.history.execution")} <code>{executionId}</code>
                  </span>
                )}
              </Message>
            ))}
          </ol>
        )}
      </Paged>
    </div>
  );
}
