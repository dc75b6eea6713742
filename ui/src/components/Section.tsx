import type { ReactElement, ReactNode } from "react";

interface Props {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Section({ title, action, children }: Props): ReactElement {
  return (
    <section className="card padded stack tight record-section" aria-label={title}>
      <div className="row spread">
        <h2 className="eyebrow">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}
