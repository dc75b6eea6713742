import "./ask.css";

import { useNavigate } from "@tanstack/react-router";
import { type KeyboardEvent, type ReactElement, useId, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Icon } from "@/components/Icon";
import { ErrorNotice, Notice } from "@/components/Notice";
import { Working } from "@/components/Working";
import { useInbox } from "@/records/inbox/InboxProvider";
import { useDescription } from "@/session/description";
import { useSession } from "@/session/SessionProvider";

import { type Option, optionKey, optionsFor } from "./options";
import { Suggestions } from "./Suggestions";
import { useConversation } from "./useConversation";
import { useFocusOnControlK } from "./useFocusOnControlK";

const CHECK_PLAN = "workPermit.release";

/** Opens a permit by its id or title, or takes a request in words. */
export function AskBox(): ReactElement {
  const { t } = useTranslation();
  const navigate = useNavigate();
  const { mayAsk, mayCheck } = useSession();
  const { examples } = useDescription();
  const { items } = useInbox();
  const input = useFocusOnControlK();
  const listId = useId();
  const [text, setText] = useState("");
  const [suggesting, setSuggesting] = useState(false);
  const [movedTo, setMovedTo] = useState<string>();
  const { question, refusal, isPending, call, send, end } = useConversation(
    () => setText(""),
    // Typing an answer replaces the request, and an arrow key keeps it to be reworded.
    () => input.current?.select(),
  );

  const label = mayAsk || mayCheck ? t("ask.label") : t("ask.labelToOpen");
  const options = optionsFor(text.trim(), {
    items,
    mayAsk: mayAsk || mayCheck,
    answering: question !== null,
    examples: examples
      .filter(({ value }) => (value === CHECK_PLAN ? mayCheck : mayAsk))
      .map(({ label }) => label),
  });
  const active = Math.max(
    0,
    options.findIndex((option) => optionKey(option) === movedTo),
  );
  const isOpen = suggesting && options.length > 0;

  function type(next: string): void {
    setText(next);
    setMovedTo(undefined);
    setSuggesting(true);
  }

  function close(): void {
    setText("");
    setSuggesting(false);
    end();
  }

  function pick(option: Option): void {
    if (option.kind === "example") {
      type(option.text);
    } else if (option.kind === "ask" || option.kind === "answer") {
      setSuggesting(false);
      send(option.text);
    } else {
      close();
      void navigate({ to: "/inbox/permits/$permitId", params: { permitId: option.text } });
    }
  }

  function move(step: number): void {
    const next = options.at((active + step) % options.length);
    if (isOpen && next !== undefined) setMovedTo(optionKey(next));
    setSuggesting(true);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const option = options[active];
    if (event.key === "Enter" && option !== undefined) pick(option);
    else if (event.key === "Escape") close();
    else if (event.key === "ArrowDown") move(1);
    else if (event.key === "ArrowUp") move(-1);
    else return;
    event.preventDefault();
  }

  return (
    <div className="ask" role="search">
      {isPending ? <span className="spinner" aria-hidden="true" /> : <Icon name="search" />}
      <input
        ref={input}
        role="combobox"
        aria-label={label}
        aria-keyshortcuts="Control+K"
        aria-autocomplete="list"
        aria-expanded={isOpen}
        aria-controls={listId}
        aria-activedescendant={isOpen ? `${listId}-${active}` : undefined}
        placeholder={question === null ? label : t("ask.answerHere")}
        autoComplete="off"
        spellCheck={false}
        readOnly={isPending}
        value={text}
        onChange={({ target }) => type(target.value)}
        onFocus={() => setSuggesting(true)}
        onBlur={() => setSuggesting(false)}
        onKeyDown={onKeyDown}
      />
      <kbd aria-hidden="true">Ctrl K</kbd>
      {(isOpen || question !== null || refusal !== null || call.progress !== null) && (
        <div
          className="ask-popup card stack tight"
          // The box keeps the focus, or the list would close before the click lands.
          onMouseDown={(event) => event.preventDefault()}
        >
          {question !== null && (
            <Notice tone="UNKNOWN" icon="question" role="alert">
              <p className="soft">{t("common.quoted", { text: question.about })}</p>
              <p>
                <strong>{question.message}</strong>
              </p>
            </Notice>
          )}
          <ErrorNotice error={refusal} />
          {call.progress !== null && (
            <Working
              label={t("ask.judging")}
              progress={call.progress}
              stopping={call.stopping}
              onStop={call.stop}
            />
          )}
          {isOpen && (
            <Suggestions
              id={listId}
              label={label}
              options={options}
              active={active}
              onPick={pick}
            />
          )}
          {(question !== null || refusal !== null) && (
            <Button variant="link" onPress={close}>
              {t("common.close")}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
