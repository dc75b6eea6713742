import type { ReactElement, ReactNode } from "react";

export function Facts({ children }: { children: ReactNode }): ReactElement {
  return <dl className="facts">{children}</dl>;
}

export function Fact({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </>
  );
}
