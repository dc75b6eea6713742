import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Fact, Facts } from "@/components/Facts";

/** A server with no site to sign in to. Only its operator can fix that. */
export function NoSite(): ReactElement {
  const { t } = useTranslation();
  return (
    <>
      <h1>{t("link.noSite.title")}</h1>
      <p>{t("link.noSite.about")}</p>
      <Facts>
        <Fact label={t("link.noSite.init")}>
          <code>aval init</code>
        </Fact>
        <Fact label={t("link.noSite.restore")}>
          <code>aval restore</code>
        </Fact>
      </Facts>
      <p className="soft">{t("link.noSite.then")}</p>
    </>
  );
}
