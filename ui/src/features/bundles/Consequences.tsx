import "./bundles.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ReleaseFile } from "@/backend";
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
      {undoes.length > 0 && (
        <Notice tone="CONFLICT">
          <strong>{t("bundles.undoes")}</strong>
          <ul className="consequences">
            {undoes.map((sentence) => (
              <li key={sentence}>{sentence}</li>
            ))}
          </ul>
        </Notice>
      )}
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
      {leftOut.length > 0 && (
        <Notice tone="UNKNOWN">
          <strong>{t("bundles.leftOut")}</strong>
          <ul className="consequences">
            {leftOut.map((edit) => (
              <li key={edit}>{edit}</li>
            ))}
          </ul>
        </Notice>
      )}
    </>
  );
}
