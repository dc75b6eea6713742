import type { UseMutationResult } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { SiteView } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/Notice";

export interface WaysIn {
  demo: UseMutationResult<SiteView, Error, void>;
  onSetUp: () => void;
  onRestore: () => void;
  /** Null in a browser, which belongs to the server that it came from. */
  onJoin: (() => void) | null;
}

export function FirstRun({ demo, onSetUp, onRestore, onJoin }: WaysIn): ReactElement {
  const { t } = useTranslation();
  return (
    <>
      <div>
        <h1>{t("signIn.welcome")}</h1>
        <p className="soft">{t("signIn.tagline")}</p>
      </div>
      <Button
        variant="choice"
        data-primary
        isPending={demo.isPending}
        onPress={() => demo.mutate()}
      >
        <strong>{demo.isPending ? t("signIn.startingDemo") : t("signIn.tryDemo")}</strong>
        <span className="soft">{t("signIn.tryDemoHint")}</span>
        {demo.isPending && <progress aria-hidden="true" />}
      </Button>
      <Button variant="choice" isDisabled={demo.isPending} onPress={onSetUp}>
        <strong>{t("signIn.setUp")}</strong>
        <span className="soft">{t("signIn.setUpHint")}</span>
      </Button>
      {onJoin !== null && (
        <Button variant="choice" isDisabled={demo.isPending} onPress={onJoin}>
          <strong>{t("link.join.title")}</strong>
          <span className="soft">{t("link.join.hint")}</span>
        </Button>
      )}
      <div>
        <Button variant="link" isDisabled={demo.isPending} onPress={onRestore}>
          {t("backups.restore.title")}
        </Button>
      </div>
      <ErrorNotice error={demo.error} />
    </>
  );
}
