import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { SiteView } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/Notice";
import { Select } from "@/components/Select";

import type { WaysIn } from "./FirstRun";

interface Props extends WaysIn {
  sites: SiteView[];
  tenant: string;
  onPick: (tenant: string) => void;
}

export function OtherSites(props: Props): ReactElement {
  const { sites, tenant, onPick, demo, onSetUp, onRestore } = props;
  const { t } = useTranslation();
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
            label={t("entry.site")}
            value={tenant}
            options={options}
            onChange={onPick}
          />
        )}
        {sites.every((site) => site.demo === null) && (
          <Button variant="link" isPending={demo.isPending} onPress={() => demo.mutate()}>
            {t("entry.tryDemo")}
          </Button>
        )}
        <Button variant="link" onPress={onSetUp}>
          {sites.some((site) => site.demo === null) ? t("entry.setUpAnother") : t("entry.setUp")}
        </Button>
        <Button variant="link" onPress={onRestore}>
          {t("backups.restore.title")}
        </Button>
      </div>
      <ErrorNotice error={demo.error} />
    </>
  );
}
