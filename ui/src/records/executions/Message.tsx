import "./messages.css";

import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { MessageView } from "@/backend";
import { Details } from "@/components/Details";
import { Fact, Facts } from "@/components/Facts";
import { Json } from "@/components/Json";
import { Status } from "@/components/Status";
import { useFormat } from "@/time/useFormat";

export function isDead({ trail }: MessageView): boolean {
  return trail.at(-1)?.state === "DEAD";
}

interface Props {
  message: MessageView;
  /** What tells it from others with the same topic. */
  about?: string;
  children?: ReactNode;
}

export function Message({ message, about, children }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { from, to, kind, topic, trail, problem, envelope, body } = message;
  const dead = isDead(message);
  const sentAt = trail[0]?.at;

  return (
    <li className="message" data-tone={dead ? "FAILED" : undefined}>
      <p>
        <strong>
          {from} <span aria-hidden="true">→</span>
          <span className="visually-hidden">{t("mail.to")}</span> {to}
        </strong>{" "}
        <span className="soft">
          {[t(`mail.kind.${kind}`), topic, about].filter(Boolean).join(" · ")}
        </span>
      </p>
      {sentAt !== undefined && (
        <time className="soft small" dateTime={sentAt}>
          {format.exact(sentAt)}
        </time>
      )}
      {dead && (
        <div className="message-problem">
          <Status tone="FAILED">{t("mail.dead")}</Status> <span>{problem}</span> {children}
        </div>
      )}
      <span className="message-trail soft small">
        {trail.map(({ state }) => t(`mail.state.${state}`)).join(" › ")}
      </span>
      <Details>
        <Facts>
          {trail.map(({ state, at }, index) => (
            <Fact key={index} label={t(`mail.state.${state}`)}>
              <code>{at}</code>
            </Fact>
          ))}
          {(["messageId", "taskId", "correlationId", "causationId"] as const).map((id) => (
            <Fact key={id} label={t(`mail.${id}`)}>
              <code>{message[id] ?? "–"}</code>
            </Fact>
          ))}
        </Facts>
        {(envelope !== null || body !== null) && <Json value={{ envelope, body }} />}
      </Details>
    </li>
  );
}
