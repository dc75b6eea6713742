import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { SiteView } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/Notice";
import { Select } from "@/components/Select";

import type { WaysIn } from "./FirstRun";

interface Props {
  sites: SiteView[];
  tenant: string;
  onPick: (tenant: string) => void;
  /** Null where no site may be set up. */
  ways: WaysIn | null;
}

export function OtherSites({ sites, tenant, onPick, ways }: Props): ReactElement | null {
  const { t } = useTranslation();
  if (ways === null && sites.length === 1) return null;
  const options = sites.map((site) => ({
    value: site.tenant,
    label: site.demo === null ? site.name : `${site.name} (${t("common.mode.demo")})`,
  }));
  return (
    <>
      <div className="other-sites row">
        {sites.length > 1 && (
          <Select
            inline
            label={t("signIn.site")}
            value={tenant}
            options={options}
            onChange={onPick}
          />
        )}
        {ways !== null && <Offers sites={sites} {...ways} />}
      </div>
      <ErrorNotice error={ways?.demo.error ?? null} />
    </>
  );
}

function Offers(props: WaysIn & { sites: SiteView[] }): ReactElement {
  const { sites, demo, onSetUp, onRestore, onJoin } = props;
  const { t } = useTranslation();
  return (
    <>
      {sites.every((site) => site.demo === null) && (
        <Button variant="link" isPending={demo.isPending} onPress={() => demo.mutate()}>
          {demo.isPending ? t("signIn.startingDemo") : t("signIn.tryDemo")}
        </Button>
      )}
      <Button variant="link" onPress={onSetUp}>
        {sites.some((site) => site.demo === null) ? t("signIn.setUpAnother") : t("signIn.setUp")}
      </Button>
      <Button variant="link" onPress={onRestore}>
        {t("backups.restore.title")}
      </Button>
      {onJoin !== null && (
        <Button variant="link" onPress={onJoin}>
          {t("link.join.title")}
        </Button>
      )}
    </>
  );
}
