import { type ReactElement, type ReactNode, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "./Button";

/** The record that a form edits, for when someone else changes it first. */
export interface Edited {
  /** What it says now. Null if it is gone. */
  now: ReactNode;
  /** Takes the record as shown for the one that the edit began from. Left out if none can follow. */
  onKeep?: () => void;
  /** For a request that carries no version, so that only the screen can tell. */
  outdated?: boolean;
}

interface Props extends Omit<Edited, "outdated"> {
  /** It answers a press. If it came by itself, it leaves the focus where the person is typing. */
  takesFocus: boolean;
  onDiscard: () => void;
}

/** Shows the other person's version, and asks which is to stand. */
export function Overtaken({ now, takesFocus, onKeep, onDiscard }: Props): ReactElement {
  const { t } = useTranslation();
  const box = useRef<HTMLElement>(null);
  useEffect(() => {
    if (takesFocus) box.current?.focus();
  }, [takesFocus]);
  return (
    <section ref={box} className="overtaken stack tight" tabIndex={-1} aria-label={t("drafts.now")}>
      <h3 className="eyebrow">{t("drafts.now")}</h3>
      {now ?? <p>{t("drafts.gone")}</p>}
      <div className="row">
        <Button onPress={onDiscard}>{t("drafts.discardMine")}</Button>
        {now !== null && onKeep !== undefined && (
          <Button onPress={onKeep}>{t("drafts.keepMine")}</Button>
        )}
      </div>
    </section>
  );
}
