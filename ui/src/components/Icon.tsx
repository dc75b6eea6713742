import type { ReactElement } from "react";

const PATHS = {
  check: "m3 8.5 3.5 3.5L13 4.5",
  cross: "m4 4 8 8m0-8-8 8",
  question: "M5.2 5.6a2.8 2.8 0 1 1 4.3 2.4C8.6 8.6 8 9 8 10m0 3v.1",
  diamond: "M8 2l6 6-6 6-6-6z",
  warning: "M8 2.2 14.5 13.5h-13zM8 6.8v2.4m0 2.1v.1",
  clock: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zm0 3v3.2l2 1.3",
  info: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zm0 5.8V11m0-5.8v.1",
  eye: "M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM8 6.2a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6z",
  menu: "M2.5 4h11m-11 4h11m-11 4h11",
  go: "M8 1.2a6.8 6.8 0 1 0 0 13.6A6.8 6.8 0 0 0 8 1.2zM4.8 8.3l2.3 2.3 4.1-4.7",
  stop: "M5.2 1.2h5.6l4 4v5.6l-4 4H5.2l-4-4V5.2zM5.6 5.6l4.8 4.8m0-4.8-4.8 4.8",
  lock: "M3.5 7.5h9V14h-9zm2 0V4.8a2.5 2.5 0 0 1 5 0v2.7",
  phone: "M3 2h2.6l1.2 3.2-1.5 1.3a9 9 0 0 0 4.2 4.2l1.3-1.5 3.2 1.2V13l-1 1A11.5 11.5 0 0 1 2 3z",
  dash: "M4 8h8",
  chevron: "m6 4 4 4-4 4",
  previous: "m10 4-4 4 4 4",
  first: "m12 4-4 4 4 4M4 4v8",
  last: "m4 4 4 4-4 4m8-8v8",
  records: "M3.5 2h9v12h-9zM6 5.5h4M6 8h4m-4 2.5h2",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zm3.4 7.9 3.1 3.1",
  inbox: "M2 9l2-6h8l2 6v4H2zm0 0h3.5l1 1.5h3l1-1.5H14",
  agents: "M6 2h4v3.5H6zM1.5 10.5h4V14h-4zm9 0h4V14h-4zM8 5.5V8m-4.5 2.5V8h9v2.5",
  board: "M2 2.5v11M4.5 4h5m-3 4h7.5m-9 4h5",
  chart: "M2 13.5h12M4.5 11V8M8 11V3m3.5 8V6",
  people: "M8 2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM3 13.5c0-2.4 2.2-3.8 5-3.8s5 1.4 5 3.8z",
  tag: "M2.5 2.5h5.2l6 6-5.2 5.2-6-6zm3 3v.1",
  flask: "M5.5 2h5m-4 0v4.5L2.8 13.5h10.4L9.5 6.5V2M4.7 10h6.6",
  box: "M8 1.8 13.5 4.7v6.6L8 14.2l-5.5-2.9V4.7zM2.5 4.7 8 7.6l5.5-2.9M8 7.6v6.6",
  sliders:
    "M2 4.5h7m3 0h2M2 11.5h2m3 0h7M10.5 3a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3zm-5 7a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3z",
} as const;

export type IconName = keyof typeof PATHS;

/** Always beside a word, so screen readers skip it. */
export function Icon({ name }: { name: IconName }): ReactElement {
  return (
    <svg className="icon" data-icon={name} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
