import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { BundleCheck } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Status } from "@/components/Status";

import type { Place } from "./CodeEditor";

interface Props {
  check: UseQueryResult<BundleCheck>;
  /** The text has changed since `check` was made. */
  checking: boolean;
  paths: string[];
  onOpen: (place: Place) => void;
}

export function BundleStatus({ check, checking, paths, onOpen }: Props): ReactElement {
  const { t } = useTranslation();
  if (check.isError) return <ErrorNotice error={check.error} />;
  const { bundle = null, problems = [] } = check.data ?? {};

  if (problems.length > 0) {
    return (
      <div className="bundle-problems stack tight" role="alert" tabIndex={0}>
        {problems.map(({ file, line, message }, index) => {
          const where = line === null ? file : t("compare.fileLine", { file, line });
          return (
            <Notice key={index} tone="FAILED">
              {paths.includes(file) ? (
                <Button variant="link" onPress={() => onOpen({ file, line })}>
                  {where}
                </Button>
              ) : (
                <strong>{where}</strong>
              )}
              <p>{message}</p>
            </Notice>
          );
        })}
      </div>
    );
  }
  if (checking || bundle === null) return <span className="soft">{t("compare.checking")}</span>;
  return (
    <Status tone="NORMAL" icon="check">
      {t("compare.sound", { name: bundle.name, version: bundle.version })}{" "}
      <code title={bundle.hash}>{bundle.hash.slice(0, 12)}</code>
    </Status>
  );
}
