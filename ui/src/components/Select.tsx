import { type ReactElement, useId, useState } from "react";
import { useTranslation } from "react-i18next";

interface Props<Value extends string> {
  label: string;
  hint?: string;
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange: (value: Value) => void;
  /** The first option, whose value is empty, is then no answer. */
  required?: boolean;
  /** Small, with its label beside it. */
  inline?: boolean;
  /** For a table, whose row and column show what it asks. */
  unlabelled?: boolean;
}

export function Select<Value extends string>(props: Props<Value>): ReactElement {
  const { label, hint, value, options, onChange, required, inline, unlabelled } = props;
  const { t } = useTranslation();
  const [missed, setMissed] = useState(false);
  const id = useId();
  return (
    <div className="field select" data-inline={inline}>
      <label htmlFor={id} className={unlabelled === true ? "visually-hidden" : undefined}>
        {label}
      </label>
      <select
        id={id}
        value={value}
        required={required}
        onInvalid={(event) => {
          event.preventDefault();
          setMissed(true);
        }}
        aria-describedby={hint === undefined ? undefined : `${id}-hint`}
        onChange={({ target }) => {
          const picked = options[target.selectedIndex];
          if (picked !== undefined) onChange(picked.value);
        }}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      {hint !== undefined && (
        <span id={`${id}-hint`} slot="description">
          {hint}
        </span>
      )}
      {missed && value === "" && (
        <span slot="errorMessage" role="alert">
          {t("common.chooseOne")}
        </span>
      )}
    </div>
  );
}
