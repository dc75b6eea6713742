import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { JsonValue, Setting } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { DayField } from "@/components/DayField";
import { DecimalField } from "@/components/DecimalField";
import { Field } from "@/components/Field";

import { isDay, isPairs, itemsIn, same } from "../settings";
import { useValueInWords } from "../useValueInWords";
import { ChecklistFields } from "./ChecklistFields";
import { ClashFields } from "./ClashFields";

interface Props {
  /** As it is in force. */
  setting: Setting;
  value: JsonValue;
  onChange: (value: JsonValue) => void;
}

export function SettingField(props: Props): ReactElement {
  const { t } = useTranslation();
  const inWords = useValueInWords();
  const { setting, value } = props;
  const changed = !same(setting.value, value);
  const notes = [
    changed && !isPairs(value) && t("bundles.settings.was", { value: inWords(setting.value) }),
    setting.basis !== null && t("bundles.settings.basis", { basis: setting.basis }),
  ].filter(Boolean);
  return (
    <div className="setting" data-changed={changed || undefined}>
      <Control {...props} hint={notes.length === 0 ? undefined : notes.join(" ")} />
    </div>
  );
}

function Control(props: Props & { hint: string | undefined }): ReactElement {
  const { t } = useTranslation();
  const { setting, value, hint, onChange } = props;
  const { label } = setting;

  const items = itemsIn(setting.path, value);
  if (items !== undefined) {
    return (
      <ChecklistFields
        label={label}
        items={items}
        before={itemsIn(setting.path, setting.value) ?? []}
        onChange={onChange}
      />
    );
  }
  if (typeof value === "number") {
    return <DecimalField label={label} hint={hint} initial={value} onChange={onChange} />;
  }
  if (typeof value === "boolean") {
    return (
      <Checkbox checked={value} onChange={onChange}>
        {label}
      </Checkbox>
    );
  }
  if (typeof value === "string" && isDay(setting.value)) {
    return (
      <DayField
        isRequired
        label={label}
        hint={hint}
        value={value === "" ? undefined : value}
        onChange={(day) => onChange(day ?? "")}
      />
    );
  }
  if (typeof value === "string") {
    return <Field label={label} hint={hint} value={value} onChange={onChange} />;
  }
  if (isPairs(value)) {
    return (
      <ClashFields
        label={label}
        pairs={value}
        offersAny={setting.path === "managedClashes"}
        onChange={onChange}
      />
    );
  }
  return <p className="soft">{t("bundles.settings.onlyInFile", { label })}</p>;
}
