import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Setting } from "@/backend";
import { Details } from "@/components/Details";
import { Section } from "@/components/Section";
import { useLanguage } from "@/i18n";

import { grouped, itemsIn } from "./settings";
import { useValueInWords } from "./useValueInWords";

export function SettingsInForce({ settings }: { settings: Setting[] }): ReactElement {
  return (
    <div className="columns settings-in-force">
      {grouped(settings).map(([group, members]) => (
        <Section key={group} title={group}>
          <table className="table" aria-label={group}>
            <tbody>
              {members.map((setting) => (
                <SettingRow key={setting.path} setting={setting} />
              ))}
            </tbody>
          </table>
        </Section>
      ))}
    </div>
  );
}

function SettingRow({ setting }: { setting: Setting }): ReactElement {
  const { t } = useTranslation();
  const inWords = useValueInWords();
  const language = useLanguage();
  const { path, label, value } = setting;
  const items = itemsIn(path, value);
  if (items === undefined) {
    return (
      <tr>
        <th scope="row">{label}</th>
        <td>{inWords(value).replaceAll("; ", "\n")}</td>
      </tr>
    );
  }
  return (
    <tr>
      <th scope="row" colSpan={2}>
        <Details label={t("checklist.edit.title", { label, count: items.length })}>
          <ol className="stack tight">
            {items.map(({ id, text }, index) => (
              <li key={id}>
                {index + 1}. {text[language]}
              </li>
            ))}
          </ol>
        </Details>
      </th>
    </tr>
  );
}
