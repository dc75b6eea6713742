import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Checkbox } from "@/components/Checkbox";
import { toggled } from "@/components/toggled";

import { ROLES } from "./rules";

/** A bundle may have roles of its own, which go by their ids. */
export function RoleNames({ roles }: { roles: string[] }): ReactElement {
  const { t } = useTranslation();
  const known = ROLES.filter((role) => roles.includes(role));
  const others = roles.filter((role) => !known.some((each) => each === role));
  return <>{[...known.map((role) => t(`signIn.role.${role}`)), ...others].join(" · ") || "–"}</>;
}

interface Props {
  offered?: readonly (typeof ROLES)[number][];
  value: string[];
  onChange: (roles: string[]) => void;
}

export function RoleFields({ offered = ROLES, value, onChange }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <fieldset>
      <legend>{t("accounts.roles")}</legend>
      {offered.map((role) => (
        <Checkbox
          key={role}
          checked={value.includes(role)}
          onChange={(on) => onChange(toggled(value, role, on))}
        >
          {t(`signIn.role.${role}`)} <span className="soft small">{t(`accounts.may.${role}`)}</span>
        </Checkbox>
      ))}
    </fieldset>
  );
}
