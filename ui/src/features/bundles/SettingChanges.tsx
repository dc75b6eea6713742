import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { JsonValue } from "@/backend";
import { Status } from "@/components/Status";
import { useLanguage } from "@/i18n";

import { isPairs, type Item, itemsIn, type SettingChange } from "./settings";
import { useValueInWords } from "./useValueInWords";

export function SettingChanges({ changes }: { changes: SettingChange[] }): ReactElement {
  const { t } = useTranslation();
  const inWords = useValueInWords();
  const language = useLanguage();
  const item = ({ text, mayNotApply }: Item): string =>
    [
      ...new Set([
        text[language],
        ...Object.values(text),
        mayNotApply && t("checklist.edit.mayNotApply"),
      ]),
    ]
      .filter(Boolean)
      .join(" · ");
  /** A list's lines, in words. */
  const listed = (path: string, value: JsonValue | undefined): string[] | undefined =>
    itemsIn(path, value)?.map(item) ??
    (isPairs(value) ? value.map((pair) => inWords([pair])) : undefined);
  return (
    <ul className="divided" aria-label={t("bundles.settings.changes")}>
      {changes.map(({ path, group, label, basis, before, after }) => (
        <li key={path}>
          <p>
            <span className="soft">{group} ·</span> {label}
          </p>
          {listed(path, before) && listed(path, after) ? (
            <>
              <Missing kind="removed" lines={listed(path, before)} from={listed(path, after)} />
              <Missing kind="added" lines={listed(path, after)} from={listed(path, before)} />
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
  lines?: string[];
  from?: string[];
}

function Missing({ kind, lines = [], from = [] }: MissingProps): ReactElement[] {
  const { t } = useTranslation();
  return lines
    .filter((line) => !from.includes(line))
    .map((line, index) => (
      <p key={index}>
        {t(`bundles.settings.clash.${kind}`)} <strong>{line}</strong>
      </p>
    ));
}
