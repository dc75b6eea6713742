import { useEffect, useEffectEvent } from "react";
import { useTranslation } from "react-i18next";

import { type Link, notify } from "@/backend";

import { news } from "./news";

const TITLE = "Aval";

export interface Matter {
  kind: "waiting" | "alert" | "news";
  id: string;
  /** One line, for the notification. */
  words: string;
  /** It is open on screen, so no notification is needed while the window has the focus. */
  shown?: boolean;
}

/**
 * Puts the count of what waits for this person in the page's title, and notifies them of what is
 * new. `onTold` gets the ids of what they were notified of.
 */
export function useTelling(
  doorbell: string,
  link: Link,
  matters: Matter[] | undefined,
  onTold?: (ids: string[]) => void,
): void {
  const { t } = useTranslation();

  const tell = useEffectEvent((present: Matter[]): void => {
    const fresh = news(doorbell, present.map(key));
    const untold = present.filter(
      (matter) => fresh.has(key(matter)) && !(matter.shown === true && document.hasFocus()),
    );
    if (untold.length > 0) onTold?.(untold.map(({ id }) => id));
    // On its own store, the desktop app already notifies of alerts, whoever is signed in.
    for (const kind of link.kind === "OWN"
      ? (["waiting", "news"] as const)
      : (["alert", "waiting", "news"] as const)) {
      const lines = new Set(untold.filter((each) => each.kind === kind).map(({ words }) => words));
      if (lines.size > 0) void notify(t(`notifications.new.${kind}`), [...lines].join("\n"));
    }
  });
  useEffect(() => {
    if (matters !== undefined) tell(matters);
  }, [matters]);

  const count = matters?.filter(({ kind }) => kind !== "news").length ?? 0;
  useEffect(() => {
    if (count > 0) document.title = `(${count}) ${TITLE}`;
    return () => {
      document.title = TITLE;
    };
  }, [count]);
}

function key({ kind, id }: Matter): string {
  return `${kind}/${id}`;
}
