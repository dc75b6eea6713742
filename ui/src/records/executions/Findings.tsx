import type { ReactElement } from "react";

import type { FindingView } from "@/backend";
import { Status, VERDICT_LOOKS } from "@/components/Status";

import { findingTitle } from "./finding";

/** Findings that do not pass, outside any execution. */
export function Findings({ findings }: { findings: FindingView[] }): ReactElement | null {
  if (findings.length === 0) return null;
  return (
    <ul className="small">
      {findings.map((finding) => (
        <li key={`${finding.rule} ${finding.subject}`}>
          <Status {...VERDICT_LOOKS[finding.verdict]}>{findingTitle(finding)}:</Status>{" "}
          {finding.message}
        </li>
      ))}
    </ul>
  );
}
