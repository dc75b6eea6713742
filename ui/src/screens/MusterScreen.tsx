import "@/features/execution/execution.css";
import "@/features/people/people.css";

import { Link } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Icon } from "@/components/Icon";
import { Crews } from "@/features/muster/Crews";
import { useMuster } from "@/features/muster/useMuster";
import { WhoIsInside } from "@/features/muster/WhoIsInside";

export function MusterScreen(): ReactElement {
  const { t } = useTranslation();
  const muster = useMuster();
  return (
    <div className="pane scrolling">
      <header>
        <Link className="link back-link" to="/board">
          <Icon name="previous" />
          {t("board.title")}
        </Link>
        <h1>{t("muster.title")}</h1>
      </header>
      <WhoIsInside muster={muster} />
      <Crews muster={muster} />
    </div>
  );
}
