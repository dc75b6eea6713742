import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Notice } from "@/components/Notice";
import { inSentence } from "@/records/described/kinds";
import { useFormat } from "@/time/useFormat";

import { LeftOut, Remarks } from "./Outcome";
import type { Reading } from "./useImport";
import { useSheetKinds } from "./useSheetKinds";

const CLEAN = { tone: "DONE", icon: "check" } as const;
const PARTIAL = { tone: "UNKNOWN", icon: "warning" } as const;

/** The rows that were left out stay in view: someone must still fix them. */
export function Imported({ sheet, report }: Reading): ReactElement {
  const { kind, name } = sheet;
  const { t } = useTranslation();
  const { number } = useFormat();
  const { importId, added, updated, problems, remarks, stopped } = report;
  const kinds = useSheetKinds();
  const next = kinds
    .slice(kinds.findIndex(({ plural }) => plural === kind) + 1)
    .find(({ plain }) => plain);
  // The plant can wait, since a permit's form adds what it lacks.
  const needed = next !== undefined && next.of !== "plant";
  const advice = next
    ? t(needed ? "imports.done.next" : "imports.done.mayWait", { what: inSentence(next.title) })
    : t("imports.done.last");
  const onward = !needed && (
    <Link className="link" to="/board">
      {t("imports.done.board")}
    </Link>
  );
  return (
    <>
      <Notice
        {...(problems.length + stopped.length === 0 ? CLEAN : PARTIAL)}
        role="status"
        action={onward}
      >
        <strong>
          {importId === null
            ? t("imports.done.nothing", { name })
            : t("imports.done.counts", { name, added: number(added), updated: number(updated) })}
        </strong>{" "}
        {problems.length === 0 ? advice : t("imports.done.partly")}
      </Notice>
      <Remarks remarks={remarks} tone={stopped.length > 0 ? "FAILED" : "UNKNOWN"} />
      <LeftOut sheet={sheet} problems={problems} />
    </>
  );
}
