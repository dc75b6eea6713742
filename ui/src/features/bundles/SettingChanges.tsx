import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Status } from "@/components/Status";

import { isPairs, type Pair, same, type SettingChange } from "./settings";
import { useValueInWords } from "./useValueInWords";

export function SettingChanges({ changes }: { changes: SettingChange[] }): ReactElement {
  const { t } = useTranslation();
  const inWords = useValueInWords();
  return (
    <ul className="divided" aria-label={t("bundles.settings.changes")}>
      {changes.map(({ path, group, label, basis, before, after }) => (
        <li key={path}>
          <p>
            <span className="soft">{group} ·</span> {label}
          </p>
          {isPairs(before) && isPairs(after) ? (
            <>
              <Missing kind="removed" pairs={before} from={after} />
              <Missing kind="added" pairs={after} from={before} />
            </>
          ) : (
            <p>
              {inWords(before)} → <strong>{inWords(after)}</strong>
            </p>
          )}
          {basis !== null && (
            <Status tone="UNKNOWN" icon="warning">
              {t("bundles.settings.basis", { basis })}
            </Status>
          )}
        </li>
      ))}
    </ul>
  );
}

interface MissingProps {
  kind: "added" | "removed";
  pairs: Pair[];
  from: Pair[];
}

function Missing({ kind, pairs, from }: MissingProps): ReactElement | null {
  const { t } = useTranslation();
  const inWords = useValueInWords();
  const missing = pairs.filter((pair) => !from.some((other) => same(pair, other)));
  if (missing.length === 0) return null;
  return (
    <p>
      {t(`bundles.settings.clash.${kind}`)} <strong>{inWords(missing)}</strong>
    </p>
  );
}
