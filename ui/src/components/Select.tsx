import { type ReactElement, useId } from "react";

interface Props<Value extends string> {
  label: string;
  hint?: string;
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange: (value: Value) => void;
  /** Small, with its label beside it. */
  inline?: boolean;
}

export function Select<Value extends string>(props: Props<Value>): ReactElement {
  const { label, hint, value, options, onChange, inline } = props;
  const id = useId();
  return (
    <div className="field select" data-inline={inline}>
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        value={value}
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
    </div>
  );
}
