import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView, MessageView } from "@/backend";
import { Paged } from "@/components/Paged";
import { Empty } from "@/components/States";
import { distinctions } from "@/records/executions/fanOut";
import { isDead, Message } from "@/records/executions/Message";

/** Dead letters first, so that none is lost among hundreds that arrived. */
export function Messages({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const { messages } = view;
  if (messages.length === 0) return <Empty>{t("mail.empty")}</Empty>;

  const dead = messages.filter(isDead);
  const names = distinctions(view.tasks);
  const list = (page: MessageView[], from: number): ReactElement => (
    <ol className="messages">
      {/* A replayed message has the id of the one that it copies. */}
      {page.map((message, index) => (
        <Message key={from + index} message={message} about={names.get(message.taskId)} />
      ))}
    </ol>
  );

  return (
    <div className="sections">
      {dead.length > 0 && (
        <section>
          <h3 className="eyebrow">{t("mail.deadLetters")}</h3>
          <Paged items={dead} size={10}>
            {list}
          </Paged>
        </section>
      )}
      <section>
        <h3 className="eyebrow">{t("mail.between")}</h3>
        <Paged items={messages.filter((message) => !isDead(message))}>{list}</Paged>
      </section>
    </div>
  );
}
