import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { ReleaseFile } from "@/backend";
import { Section } from "@/components/Section";

export function Differences({ file }: { file: ReleaseFile }): ReactElement {
  const { t } = useTranslation();
  return (
    <Section title={t("bundles.differences.title")}>
      <p className="soft small">{t("bundles.differences.key")}</p>
      {file.differences.map(({ file: path, patch }) => (
        <div key={path} className="patch">
          <h3>{path}</h3>
          <pre>{patch.trimEnd().split("\n").map(line)}</pre>
        </div>
      ))}
    </Section>
  );
}

function line(text: string, index: number): ReactElement {
  if (text.startsWith("+")) return <ins key={index}>{text}</ins>;
  if (text.startsWith("-")) return <del key={index}>{text}</del>;
  return <span key={index}>{text}</span>;
}
