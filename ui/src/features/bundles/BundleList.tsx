import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ReleaseView } from "@/backend";
import { useFormat } from "@/time/useFormat";

import { BundleName } from "./BundleName";
import { StageStatus } from "./StageStatus";

interface Props {
  bundles: ReleaseView[];
  open: string | undefined;
}

export function BundleList({ bundles, open }: Props): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  return (
    <ul className="rollout-list" aria-label={t("bundles.list")}>
      {bundles.map((bundle) => (
        <li key={bundle.hash}>
          <Link
            to="/bundles"
            search={{ hash: bundle.hash }}
            aria-current={bundle.hash === open ? "page" : undefined}
          >
            <span className="row spread">
              <StageStatus stage={bundle.stage} />
              <time className="soft small" dateTime={bundle.since}>
                {format.dateTime(bundle.since)}
              </time>
            </span>
            <strong>{bundle.reason ?? t("bundles.first")}</strong>
            <span className="soft small">
              <BundleName bundle={bundle} />
            </span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
