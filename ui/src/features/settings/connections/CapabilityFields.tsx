import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { CapabilityView } from "@/backend";
import { Button } from "@/components/Button";
import { Checkbox } from "@/components/Checkbox";
import { toggled } from "@/components/toggled";

import { type DraftProps, offered } from "./draft";

interface Props extends DraftProps {
  all: CapabilityView[];
}

export function CapabilityFields({ draft, all, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  const chosen = draft.capabilities;
  const choices = offered(draft, all);
  const every = choices.map(({ capability }) => capability);
  const whole = every.every((capability) => chosen.includes(capability));
  const mapped = draft.mapping.trim() !== "";

  return (
    <fieldset>
      <legend>{t("connections.capabilities.label")}</legend>
      <p className="soft small">
        {t("connections.capabilities.hint")} {mapped && t("connections.capabilities.mapped")}
      </p>
      <div className="columns capabilities">
        {choices.map(({ capability, title }) => (
          <Checkbox
            key={capability}
            checked={chosen.includes(capability)}
            onChange={(on) => onChange({ capabilities: toggled(chosen, capability, on) })}
          >
            {title}
          </Checkbox>
        ))}
      </div>
      <Button variant="link" onPress={() => onChange({ capabilities: whole ? [] : every })}>
        {t(whole ? "connections.capabilities.none" : "connections.capabilities.all")}
      </Button>
    </fieldset>
  );
}
