import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Filter } from "@/backend";
import { usePages } from "@/components/usePages";
import { useSession } from "@/session/SessionProvider";

import { TimelineRows } from "./TimelineRows";

/** What one person has had a part in, whether or not its permit was ever checked. */
export function Parts({ person, filter }: { person: string; filter: Filter }): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const { permit = null, from = null, to = null } = filter;
  const pages = usePages(["parts", person, permit, from, to], async (before) => {
    const { lines, next } = await ask({ type: "parts", person, permit, from, to, before });
    return { items: lines, next };
  });
  return (
    <section className="results card" aria-label={t("history.parts.title")}>
      <div className="results-bar">
        <strong>{t("history.parts.title")}</strong>
        <span className="soft small">{t("history.parts.about")}</span>
      </div>
      <TimelineRows
        label={t("history.parts.title")}
        empty={t("history.parts.none")}
        pages={pages}
      />
    </section>
  );
}
