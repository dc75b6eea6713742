import { endOfMonth, parseDate, startOfMonth } from "@internationalized/date";

import { day as readDay, text } from "@/records/search/filter";

/** Both days count. */
export interface Period {
  from: string;
  to: string;
}

/** The open bar is in the address too, so that going back from a permit finds its list again. */
export interface FiguresSearch extends Partial<Period> {
  chart?: string;
  bar?: string;
}

export function readFiguresSearch(search: Record<string, unknown>): FiguresSearch {
  const [from, to] = [readDay(search.from), readDay(search.to)];
  const isPeriod = from !== undefined && to !== undefined && from <= to;
  return {
    from: isPeriod ? from : undefined,
    to: isPeriod ? to : undefined,
    chart: text(search.chart),
    bar: text(search.bar),
  };
}

/** The month that a day is in, or the one so many months after it. */
export function monthOf(day: string, months = 0): Period {
  const first = startOfMonth(parseDate(day)).add({ months });
  return { from: first.toString(), to: endOfMonth(first).toString() };
}

export function isMonthOf(day: string, { from, to }: Period): boolean {
  const month = monthOf(day);
  return month.from === from && month.to === to;
}
