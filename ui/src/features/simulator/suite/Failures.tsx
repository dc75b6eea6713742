import type { ReactElement } from "react";

/** In the words of the scenario's file, as the command line prints them. */
export function Failures({ failures }: { failures: string[] }): ReactElement {
  return (
    <ul className="failures">
      {failures.map((failure, index) => (
        <li key={index}>
          <code>{failure}</code>
        </li>
      ))}
    </ul>
  );
}
