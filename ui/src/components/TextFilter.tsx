import { type FocusEvent, type ReactElement, useEffect, useEffectEvent, useState } from "react";
import { Input, Label, TextField } from "react-aria-components";

import { useSettled } from "./useSettled";

interface Props {
  label: string;
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

/** Applies what is typed at a pause, or on leaving the field. */
export function TextFilter({ label, value = "", onChange }: Props): ReactElement {
  const [typed, setTyped] = useState(value);
  const [applied, setApplied] = useState(value);
  if (applied !== value) {
    setApplied(value);
    if (typed.trim() !== value) setTyped(value);
  }

  function apply(): void {
    if (typed.trim() !== value) onChange(typed.trim() || undefined);
  }
  function onBlur({ relatedTarget }: FocusEvent): void {
    // Applying now would take away the row that is being pressed, and the click with it.
    if (!relatedTarget?.closest(".list")) apply();
  }
  const onPause = useEffectEvent(apply);
  const settled = useSettled(typed);
  useEffect(() => onPause(), [settled]);

  return (
    <TextField className="field" value={typed} onChange={setTyped} onBlur={onBlur}>
      <Label>{label}</Label>
      <Input spellCheck={false} autoCapitalize="none" autoComplete="off" />
    </TextField>
  );
}
