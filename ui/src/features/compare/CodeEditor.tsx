import { type ReactElement, useEffect, useMemo, useRef } from "react";

/** Lines left in view above one that is jumped to. */
const CONTEXT_LINES = 3;

export interface Place {
  file: string;
  line: number | null;
}

interface Props {
  label: string;
  text: string;
  /** The text before editing. Lines that are not in it are marked in the margin. */
  original: string;
  faulty: number[];
  /** Each new value that has a line moves the cursor there. */
  place: Place;
  onChange: (text: string) => void;
}

/** Plain text with line numbers. Tab leaves it, as it does any field. */
export function CodeEditor({
  label,
  text,
  original,
  faulty,
  place,
  onChange,
}: Props): ReactElement {
  const area = useRef<HTMLTextAreaElement>(null);
  const margin = useRef<HTMLDivElement>(null);
  const known = useMemo(() => new Set(original.split("\n")), [original]);

  useEffect(() => {
    if (area.current !== null && place.line !== null) selectLine(area.current, place.line);
  }, [place]);

  return (
    <div className="editor">
      <div className="editor-margin" ref={margin} aria-hidden="true">
        {text.split("\n").map((line, index) => (
          <div
            key={index}
            data-edited={!known.has(line) || undefined}
            data-faulty={faulty.includes(index + 1) || undefined}
          >
            {index + 1}
          </div>
        ))}
      </div>
      <textarea
        ref={area}
        aria-label={label}
        value={text}
        wrap="off"
        spellCheck={false}
        autoCapitalize="none"
        autoCorrect="off"
        onChange={({ target }) => onChange(target.value)}
        onScroll={({ currentTarget }) => margin.current?.scrollTo(0, currentTarget.scrollTop)}
      />
    </div>
  );
}

function selectLine(area: HTMLTextAreaElement, line: number): void {
  const lines = area.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((offset, each) => offset + each.length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  area.scrollTo(0, (line - 1 - CONTEXT_LINES) * parseFloat(getComputedStyle(area).lineHeight));
}
