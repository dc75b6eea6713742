const RUN = /(\+?\(?\d[\d ().-]*\d)/;
const NUMBERS = [
  /^\d{3}$/,
  /^(\+\d{1,3}[ .-]?)?(\(\d{2,3}\) ?|\d{2}[ .-]?)?\d{4,5}[ .-]?\d{4}$/,
  /^(\+\d{1,3}[ .-]?)?(\(\d{3}\) ?|\d{3,4}[ .-])\d{3}[ .-]\d{4}$/,
];
/** A mobile phone cannot dial what follows these. */
const INTERNAL = /\b(ramal|ramais|r|ext|extension|x|canal|channel|r[aá]dio)\b[\s.:]*$/i;

/** The telephone numbers in typed text. In doubt it gives none: a wrong call costs time. */
export function numbersIn(typed: string): { text: string; dial: string }[] {
  const pieces = typed.split(RUN);
  return pieces
    .filter(
      (text, at) => NUMBERS.some((it) => it.test(text)) && !INTERNAL.test(pieces[at - 1] ?? ""),
    )
    .map((text) => ({ text, dial: text.replace(/[^\d+]/g, "") }));
}
