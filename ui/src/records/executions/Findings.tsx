import type { ReactElement } from "react";

import type { FindingView } from "@/backend";
import { Status, VERDICT_LOOKS } from "@/components/Status";

import { OpenPerson } from "../people/OpenPerson";
import { findingTitle } from "./finding";

/** Findings that do not pass, outside any execution. */
export function Findings({ findings }: { findings: FindingView[] }): ReactElement | null {
  if (findings.length === 0) return null;
  return (
    <ul className="stack tight small">
      {findings.map((finding, index) => {
        const { health, subject, verdict, message } = finding;
        const title = health ? finding.subjectName : findingTitle(finding);
        return (
          <li key={index}>
            <Status {...VERDICT_LOOKS[verdict]}>{title === null ? message : `${title}:`}</Status>{" "}
            {title !== null && message} {health && <OpenPerson id={subject} />}
          </li>
        );
      })}
    </ul>
  );
}
