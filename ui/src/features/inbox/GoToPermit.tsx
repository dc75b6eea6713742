import { useNavigate } from "@tanstack/react-router";
import {
  type KeyboardEvent,
  type ReactElement,
  type RefObject,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";
import { useTranslation } from "react-i18next";

import { Icon } from "@/components/Icon";

import { useInbox } from "./InboxProvider";
import { fold, matchingPermits } from "./rows";

const MOST_SUGGESTIONS = 8;

/** It only opens a permit. Checking takes a second step, since it cancels a waiting check. */
export function GoToPermit(): ReactElement {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const { items } = useInbox();
  const input = useFocusOnControlK();
  const listId = useId();
  const [text, setText] = useState("");
  const [movedTo, setMovedTo] = useState<string>();
  const typed = text.trim();

  const options = matchingPermits(items, typed)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ permitId, title }) => ({ permitId, title }));
  if (!options.some(({ permitId }) => fold(permitId) === fold(typed))) {
    options.push({ permitId: typed, title: t("inbox.goToOther") });
  }
  const active = Math.max(
    0,
    options.findIndex(({ permitId }) => permitId === movedTo),
  );
  const isOpen = typed !== "";

  function type(next: string): void {
    setText(next);
    setMovedTo(undefined);
  }

  function go(permitId: string | undefined): void {
    if (permitId === undefined) return;
    type("");
    void navigate({ to: "/inbox/permits/$permitId", params: { permitId } });
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!isOpen) return;
    if (event.key === "Enter") go(options[active]?.permitId);
    else if (event.key === "Escape") type("");
    else if (event.key === "ArrowDown") setMovedTo(options[active + 1]?.permitId);
    else if (event.key === "ArrowUp") setMovedTo(options.at(active - 1)?.permitId);
    else return;
    event.preventDefault();
  }

  return (
    <div className="go-to" role="search">
      <Icon name="search" />
      <input
        ref={input}
        role="combobox"
        aria-label={t("inbox.goTo")}
        aria-keyshortcuts="Control+K"
        aria-autocomplete="list"
        aria-expanded={isOpen}
        aria-controls={listId}
        aria-activedescendant={isOpen ? `${listId}-${active}` : undefined}
        placeholder={t("inbox.goTo")}
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={({ target }) => type(target.value)}
        onBlur={() => type("")}
        onKeyDown={onKeyDown}
      />
      <kbd aria-hidden="true">Ctrl K</kbd>
      {isOpen && (
        <ul
          id={listId}
          className="suggestions card"
          role="listbox"
          aria-label={t("inbox.goTo")}
          // The box keeps the focus, or the list would close before the click lands.
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map(({ permitId, title }, index) => (
            <li
              key={permitId}
              id={`${listId}-${index}`}
              role="option"
              aria-selected={index === active}
              onClick={() => go(permitId)}
            >
              <strong>{permitId}</strong> <span className="soft">{title}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function useFocusOnControlK(): RefObject<HTMLInputElement | null> {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKeyDown = (event: globalThis.KeyboardEvent): void => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "k") return;
      event.preventDefault();
      input.current?.focus();
    };
    window.addEventListener("keydown", onKeyDown, { capture: true });
    return () => window.removeEventListener("keydown", onKeyDown, { capture: true });
  }, []);
  return input;
}
