import type { ReactElement } from "react";

import type { AtWork } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { toggled } from "@/components/toggled";

import { nameOf } from "./crew";

interface Props {
  label: string;
  people: AtWork[];
  ticked: string[];
  onChange: (ticked: string[]) => void;
}

/** Each tick attests one person, so there is no way to tick them all. */
export function Ticks({ label, people, ticked, onChange }: Props): ReactElement {
  return (
    <fieldset>
      <legend>{label}</legend>
      {people.map((person) => (
        <Checkbox
          key={person.employeeId}
          checked={ticked.includes(person.employeeId)}
          onChange={(on) => onChange(toggled(ticked, person.employeeId, on))}
        >
          {nameOf(person)} <span className="soft">({person.roles.join(", ")})</span>
        </Checkbox>
      ))}
    </fieldset>
  );
}

/** A draft may have ticked someone who is no longer offered. */
export function stillTicked(people: AtWork[], ticked: string[]): string[] {
  return people.map(({ employeeId }) => employeeId).filter((id) => ticked.includes(id));
}
