import "./bundles.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ReleaseFile, Tone } from "@/backend";
import { Notice } from "@/components/Notice";

/** The API's stand-in for a permit, when those in force cannot be listed. */
const UNLISTED = "?";

interface Props {
  file: ReleaseFile;
  /** It is about to be put in force. Only then does an empty list mean that nothing stops. */
  imminent?: boolean;
}

/** What putting a bundle in force would stop, and which changes and edits it would lose. */
export function Consequences({
  file: { wouldStop, leftOut, undoes, discards },
  imminent = false,
}: Props): ReactElement {
  const { t } = useTranslation();
  const stops = wouldStop.filter(({ permitId }) => permitId !== UNLISTED);
  const unlisted = wouldStop.find(({ permitId }) => permitId === UNLISTED);
  return (
    <>
      <Listed tone="CONFLICT" title={t("bundles.undoes")} lines={undoes} />
      {stops.length > 0 && (
        <Notice tone="FAILED">
          <strong>{t("bundles.wouldStop", { count: stops.length })}</strong>
          <ul className="consequences">
            {stops.map(({ permitId, title, why }) => (
              <li key={permitId}>
                <strong>{title === null ? permitId : `${permitId} · ${title}`}</strong>
                {why !== null && `: ${why}`}
              </li>
            ))}
          </ul>
        </Notice>
      )}
      {discards.length > 0 && (
        <Notice tone="CONFLICT">
          {discards.map((sentence) => (
            <p key={sentence}>{sentence}</p>
          ))}
        </Notice>
      )}
      {unlisted !== undefined && (
        <Notice tone="UNKNOWN">
          <strong>{t("bundles.stopsUnknown")}</strong> {unlisted.why}
        </Notice>
      )}
      {imminent && wouldStop.length === 0 && (
        <Notice tone="NORMAL" icon="check">
          {t("bundles.stopsNothing")}
        </Notice>
      )}
      <Listed tone="UNKNOWN" title={t("bundles.leftOut")} lines={leftOut} />
    </>
  );
}

function Listed(props: { tone: Tone; title: string; lines: string[] }): ReactElement | null {
  if (props.lines.length === 0) return null;
  return (
    <Notice tone={props.tone}>
      <strong>{props.title}</strong>
      <ul className="consequences">
        {props.lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </Notice>
  );
}
