import type { ReactElement } from "react";

import type { Setting } from "@/backend";
import { Section } from "@/components/Section";
import { useLanguage } from "@/i18n";

import { grouped, itemsIn } from "./settings";
import { useValueInWords } from "./useValueInWords";

export function SettingsInForce({ settings }: { settings: Setting[] }): ReactElement {
  const inWords = useValueInWords();
  const language = useLanguage();
  return (
    <div className="columns settings-in-force">
      {grouped(settings).map(([group, members]) => (
        <Section key={group} title={group}>
          <table className="table" aria-label={group}>
            <tbody>
              {members.map(({ path, label, value }) => (
                <tr key={path}>
                  <th scope="row">{label}</th>
                  <td>
                    {itemsIn(path, value)
                      ?.map(({ text }) => `• ${text[language] ?? ""}`)
                      .join("\n") ?? inWords(value).replaceAll("; ", "\n")}
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </Section>
      ))}
    </div>
  );
}
