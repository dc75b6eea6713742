import "./sharing.css";

import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Sharing } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { Notice } from "@/components/Notice";
import { Status } from "@/components/Status";
import { useSession } from "@/session/SessionProvider";

export function SharingFacts({ sharing }: { sharing: Sharing }): ReactElement {
  const { t } = useTranslation();
  const { site } = useSession();
  const { tenant, urls, fingerprint, problem } = sharing;

  if (problem !== null) {
    return (
      <Notice tone="FAILED" role="alert">
        <strong>{t("sharing.notListening")}</strong> {problem}
      </Notice>
    );
  }
  return (
    <div className="sharing card padded stack">
      <p role="status">
        {tenant === site.tenant ? (
          <Status tone="DONE">{t("sharing.on", { site: site.name })}</Status>
        ) : (
          <Status tone="UNKNOWN">{t("sharing.another", { tenant })}</Status>
        )}
      </p>
      <Facts>
        <Fact label={t("sharing.addresses", { count: urls.length })}>
          <ul className="sharing-addresses">
            {urls.map((url) => (
              <li key={url}>
                <code>{url}</code>
              </li>
            ))}
          </ul>
        </Fact>
        <Fact label={t("sharing.fingerprint")}>
          <code className="sharing-fingerprint">{inFours(fingerprint)}</code>
        </Fact>
      </Facts>
      <p>{t("sharing.inBrowser")}</p>
      <p>{t("sharing.inConsole")}</p>
      <p className="soft">{t("sharing.exposes")}</p>
    </div>
  );
}

/** For reading aloud. */
function inFours(digits: string): string {
  return digits.replace(/(.{4})(?=.)/g, "$1 ");
}
