/** Milliseconds. `end` is null while it is under way. */
export interface Span {
  start: number;
  end: number | null;
}

/** A stretch of the timeline, as fractions of its width. */
export interface Stretch {
  left: number;
  width: number;
}

export interface Timeline {
  place: (span: Span) => Stretch;
  /** Where idle time is drawn shorter than it was. */
  breaks: Stretch[];
}

const LONG_WAIT_MS = 1_000;
/** How wide a shortened wait is, against all the time that is drawn to scale. */
const BREAK_SHARE = 0.1;

/**
 * Lays spans on one axis. Minutes spent waiting for a signature would squeeze the work into
 * slivers, so a long gap is shortened, unless a call was under way: a slow source should look slow.
 */
export function timeline(spans: Span[], calls: Span[]): Timeline {
  const distinct = new Set<number>();
  for (const { start, end } of spans) distinct.add(start).add(end ?? start);
  const instants = [...Float64Array.from(distinct).sort()];
  const steps = instants.slice(1).map((to, index) => {
    const from = instants[index] ?? to;
    const covers = ({ start, end }: Span): boolean => start <= from && (end ?? Infinity) >= to;
    return { from, to, idle: to - from > LONG_WAIT_MS && !calls.some(covers) };
  });

  const toScaleMs = steps.reduce((sum, { from, to, idle }) => sum + (idle ? 0 : to - from), 0);
  const breakMs = toScaleMs * BREAK_SHARE || 1;
  const offsets = new Map<number, number>();
  let total = 0;
  for (const { from, to, idle } of steps) {
    total += idle ? breakMs : to - from;
    offsets.set(to, total);
  }

  const at = (instant: number): number => (offsets.get(instant) ?? 0) / (total || 1);
  const place = ({ start, end }: Span): Stretch => ({
    left: at(start),
    width: Math.max(0, (end === null ? 1 : at(end)) - at(start)),
  });
  return {
    place,
    breaks: steps.filter(({ idle }) => idle).map(({ from, to }) => place({ start: from, end: to })),
  };
}
