import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { CapabilityView } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { Select } from "@/components/Select";

import { type DraftProps, offered } from "./draft";

interface Props extends DraftProps {
  all: CapabilityView[];
}

export function CapabilityFields({ draft, all, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const chosen = draft.capabilities;
  const automatic = draft.mapping.trim() === "" ? "all" : "mapped";

  return (
    <div className="stack tight">
      <Select
        label={t("connections.capabilities.label")}
        hint={t("connections.capabilities.hint")}
        value={chosen === null ? "automatic" : "chosen"}
        options={[
          { value: "automatic", label: t(`connections.capabilities.${automatic}`) },
          { value: "chosen", label: t("connections.capabilities.chosen") },
        ]}
        onChange={(picked) => onChange({ capabilities: picked === "chosen" ? [] : null })}
      />
      {chosen !== null && (
        <fieldset className="columns" aria-label={t("connections.capabilities.chosen")}>
          {offered(draft, all).map(({ capability, title }) => (
            <Checkbox
              key={capability}
              checked={chosen.includes(capability)}
              onChange={(checked) => {
                const others = chosen.filter((each) => each !== capability);
                onChange({ capabilities: checked ? [...others, capability] : others });
              }}
            >
              {title}
            </Checkbox>
          ))}
        </fieldset>
      )}
    </div>
  );
}
