import { useNavigate } from "@tanstack/react-router";
import { type ReactElement, useEffect, useRef, useState } from "react";
import { Autocomplete, Input, ListBox, ListBoxItem, TextField } from "react-aria-components";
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
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const typed = text.trim();

  useEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "k") return;
      event.preventDefault();
      input.current?.focus();
    };
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, []);

  const suggestions = matchingPermits(items, typed)
    .slice(0, MOST_SUGGESTIONS)
    .map(({ permitId, title }) => ({ id: permitId, title }));
  if (!suggestions.some(({ id }) => fold(id) === fold(typed))) {
    suggestions.push({ id: typed, title: t("inbox.goToOther") });
  }

  function open(permitId: string): void {
    setText("");
    void navigate({ to: "/inbox/permits/$permitId", params: { permitId } });
  }

  return (
    <div className="go-to" role="search">
      <Autocomplete inputValue={text} onInputChange={setText}>
        <TextField aria-label={t("inbox.goTo")} onBlur={() => setText("")}>
          <Icon name="search" />
          <Input ref={input} placeholder={t("inbox.goTo")} aria-keyshortcuts="Control+K" />
          <kbd aria-hidden="true">Ctrl K</kbd>
        </TextField>
        {typed !== "" && (
          <ListBox
            className="suggestions card"
            items={suggestions}
            onAction={(id) => open(String(id))}
          >
            {({ id, title }) => (
              <ListBoxItem textValue={id}>
                <strong>{id}</strong> <span className="soft">{title}</span>
              </ListBoxItem>
            )}
          </ListBox>
        )}
      </Autocomplete>
    </div>
  );
}
