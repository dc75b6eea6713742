import "@/features/bundles/bundles.css";

import { useSearch } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Failure, Loading } from "@/components/States";
import { BundleList } from "@/features/bundles/BundleList";
import { BundlePage } from "@/features/bundles/BundlePage";
import { Proposing } from "@/features/bundles/propose/Proposing";
import { useRollouts } from "@/features/bundles/queries";

export function BundlesScreen(): ReactElement {
  const { t } = useTranslation();
  const { hash } = useSearch({ from: "/bundles" });
  const query = useRollouts();
  if (query.isError) return <Failure error={query.error} onRetry={query.refetch} />;
  if (query.isPending) return <Loading />;

  const { bundles } = query.data;
  const open = hash ?? bundles.find(({ stage }) => stage === "ACTIVE")?.hash;
  return (
    <div className="rollouts">
      <div className="rollouts-side">
        <div className="stack padded">
          <h1>{t("bundles.title")}</h1>
          <Proposing rollouts={query.data} />
        </div>
        <BundleList bundles={bundles} open={open} />
      </div>
      {open !== undefined && <BundlePage key={open} hash={open} all={bundles} />}
    </div>
  );
}
