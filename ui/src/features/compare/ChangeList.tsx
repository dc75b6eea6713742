import { type ReactElement, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";

import { Icon } from "@/components/Icon";
import { Status } from "@/components/Status";
import { VirtualList } from "@/components/VirtualList";
import { ChangeSummary } from "@/records/bundles/ChangeSummary";
import { type Group, GROUPS, LOOKS, type Row } from "@/records/bundles/tally";
import { useSession } from "@/session/SessionProvider";

import { SideBySideDialog } from "./SideBySideDialog";
import type { Run } from "./useRun";

const keyOf = (item: Group | Row): string => (typeof item === "string" ? item : item.executionId);

export function ChangeList({ run, only }: { run: Run; only: Group | null }): ReactElement {
  const { t } = useTranslation();
  const { mayRead } = useSession();
  const [opened, setOpened] = useState<Row | null>(null);
  const { rows } = run.tally;
  const items = useMemo(
    () =>
      (only === null ? GROUPS : [only]).flatMap((group) =>
        rows[group] === undefined ? [] : [group, ...rows[group]],
      ),
    [rows, only],
  );

  function draw(item: Group | Row): ReactElement {
    if (typeof item === "string") {
      return (
        <h3 data-tone={LOOKS[item].tone}>
          <Status {...LOOKS[item]}>{t(`compare.change.${item}`)}</Status>
        </h3>
      );
    }
    if (!mayRead)
      return (
        <div className="change-item">
          <ChangeSummary row={item} />
        </div>
      );
    return (
      <button type="button" className="change-item" onClick={() => setOpened(item)}>
        <ChangeSummary row={item} />
        <Icon name="chevron" />
      </button>
    );
  }

  return (
    <>
      <VirtualList
        className="change-list"
        label={t("compare.list")}
        items={items}
        keyOf={keyOf}
        rowHeightPx={56}
      >
        {draw}
      </VirtualList>
      {!mayRead && <p className="soft small change-note">{t("compare.mayNotOpen")}</p>}
      {opened !== null && (
        <SideBySideDialog row={opened} files={run.files} onClose={() => setOpened(null)} />
      )}
    </>
  );
}
