import type { InboxItem } from "@/backend";
import { fold } from "@/components/fold";
import { matchingPermits } from "@/records/inbox/items";

const MOST_PERMITS = 8;

/** `text` is a permit's id, or else the words to ask. An example only fills the box. */
export interface Option {
  kind: "permit" | "unlisted" | "ask" | "answer" | "example";
  text: string;
  title?: string | null;
}

export interface Situation {
  items: InboxItem[];
  mayAsk: boolean;
  /** The text answers a question that the backend asked about the last request. */
  answering: boolean;
  examples: string[];
}

/** What Enter could do with the text, the likeliest first. A lone id never starts a check. */
export function optionsFor(text: string, situation: Situation): Option[] {
  const { items, mayAsk, answering, examples } = situation;
  if (text === "") {
    return answering ? [] : examples.map((example) => ({ kind: "example", text: example }));
  }

  const options: Option[] = answering ? [{ kind: "answer", text }] : [];
  const permits = matchingPermits(items, text).slice(0, MOST_PERMITS);
  for (const { permitId, title } of permits)
    options.push({ kind: "permit", text: permitId, title });
  if (answering || permits.some(({ permitId }) => fold(permitId) === fold(text))) return options;

  const words = text.split(/\s+/).length;
  if (mayAsk && (words > 1 || !/\d/.test(text))) options.push({ kind: "ask", text });
  if (!mayAsk || words <= 2) options.push({ kind: "unlisted", text });
  return options;
}

export function optionKey({ kind, text }: Option): string {
  return `${kind}/${text}`;
}
