import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Export } from "@/backend";
import { DownloadButton } from "@/records/DownloadButton";

/** The board's paper, and the day on show as a table. */
export function BoardDownloads({ day }: { day: string | null }): ReactElement {
  const { t } = useTranslation();
  const downloads: [label: string, what: Export][] = [
    [t("board.handover"), { type: "handover" }],
    [t("board.blank"), { type: "blankPermit" }],
    [t("board.xlsx"), { type: "board", day, format: "xlsx" }],
    [t("board.csv"), { type: "board", day, format: "csv" }],
  ];
  return (
    <div className="row links board-downloads">
      {downloads.map(([label, what]) => (
        <DownloadButton key={label} variant="link" what={what}>
          {label}
        </DownloadButton>
      ))}
    </div>
  );
}
