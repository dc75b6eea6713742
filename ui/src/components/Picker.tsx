import "./picker.css";

import { type KeyboardEvent, type ReactElement, type ReactNode, useId, useState } from "react";
import { flushSync } from "react-dom";

import { Field } from "./Field";

export interface Picked {
  id: string;
  name: string;
}

interface Props {
  label: string;
  hint?: string;
  /** The error while nothing is picked. */
  unpicked: string;
  value?: Picked;
  /** Whether the form may be sent with nothing picked. */
  mayBeEmpty?: boolean;
  /** For a short list, which is quicker to tap than to search. */
  listsAtOnce?: boolean;
  autoFocus?: boolean;
  onClear: () => void;
  /** Draws what matches. A choice goes through `pick`, which empties the search. */
  children: (search: string, pick: (choose: () => void) => void) => ReactNode;
}

/** A search whose answer is always picked from a list. */
export function Picker(props: Props): ReactElement {
  const { label, hint, unpicked, value, mayBeEmpty, listsAtOnce, autoFocus, onClear, children } =
    props;
  const [text, setText] = useState("");
  const id = useId();
  // Each pick remounts the field, which would otherwise show its old error until blur.
  const [picks, setPicks] = useState(0);
  const search = value === undefined ? text.trim() : "";
  const missing = value === undefined && (mayBeEmpty !== true || search !== "");

  function pick(choose: () => void): void {
    flushSync(() => {
      setPicks(picks + 1);
      setText("");
      choose();
    });
    document.getElementById(id)?.focus();
  }

  return (
    <div className="stack tight" onKeyDown={moveWithArrows}>
      <Field
        key={picks}
        label={label}
        hint={hint}
        value={value?.name ?? text}
        id={id}
        autoFocus={autoFocus}
        autoComplete="off"
        mayBeEmpty={mayBeEmpty}
        validate={() => (missing ? unpicked : null)}
        onChange={(next) => {
          setText(next);
          if (value !== undefined) onClear();
        }}
      />
      {(search !== "" || (listsAtOnce === true && value === undefined)) && children(search, pick)}
    </div>
  );
}

function moveWithArrows(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, button")];
  const from = stops.findIndex((stop) => stop === event.target);
  stops[from + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
}

export interface Match {
  key: string;
  content: ReactNode;
  onPick: () => void;
}

/** On a phone, the list opens under the form's buttons or the keyboard. */
function reveal(list: HTMLElement | null): void {
  if (list?.parentElement?.contains(document.activeElement))
    list.scrollIntoView({ block: "nearest" });
}

export function Matches({ label, matches }: { label: string; matches: Match[] }): ReactElement {
  return (
    <ul
      ref={reveal}
      className="matches"
      aria-label={label}
      // A blur would show the field's error, and move the list from under the pointer.
      onMouseDown={(event) => event.preventDefault()}
    >
      {matches.map(({ key, content, onPick }) => (
        <li key={key}>
          <button type="button" onClick={onPick}>
            {content}
          </button>
        </li>
      ))}
    </ul>
  );
}
