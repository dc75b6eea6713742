import { type KeyboardEvent, useRef } from "react";
import { useTranslation } from "react-i18next";

import { fold } from "@/components/fold";

import { nameOf } from "./name";
import type { Row } from "./rows";

const PAUSE_MS = 1_000;

/** Gives the next row whose name begins as typed, or null for a key that is not part of a name. */
export function useTypeAhead(rows: Row[]): (event: KeyboardEvent, from: number) => number | null {
  const { t } = useTranslation();
  const typed = useRef({ text: "", atMs: 0 });

  return ({ key, ctrlKey, metaKey, timeStamp }, from) => {
    const before = timeStamp - typed.current.atMs < PAUSE_MS ? typed.current.text : "";
    if (key.length !== 1 || ctrlKey || metaKey || before + key === " ") return null;
    typed.current = { text: before + key, atMs: timeStamp };

    const wanted = fold(before + key);
    const first = before === "" ? from + 1 : from;
    for (let step = 0; step < rows.length; step++) {
      const index = (first + step) % rows.length;
      const row = rows[index];
      if (row !== undefined && fold(nameOf(row.node, t)).startsWith(wanted)) return index;
    }
    return from;
  };
}
