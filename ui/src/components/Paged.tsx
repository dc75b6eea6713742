import { type ReactElement, type ReactNode, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "./Button";

interface Props<Item> {
  items: Item[];
  size?: number;
  /** Draws one page. `from` is the index of its first item. */
  children: (page: Item[], from: number) => ReactNode;
}

/** A list of any length, a page at a time. One that fits a page has no controls. */
export function Paged<Item>({ items, size = 50, children }: Props<Item>): ReactElement {
  const { t } = useTranslation();
  const top = useRef<HTMLDivElement>(null);
  const [wanted, setWanted] = useState(0);
  const total = items.length;
  const last = Math.max(0, Math.ceil(total / size) - 1);
  const page = Math.min(wanted, last);
  const from = page * size;
  const to = Math.min(total, from + size);

  function turn(next: number): void {
    setWanted(next);
    top.current?.scrollIntoView({ block: "start" });
  }

  return (
    <div ref={top}>
      {children(items.slice(from, to), from)}
      {last > 0 && (
        <div className="pager">
          <span className="soft" role="status">
            {t("common.page.range", { from: from + 1, to, total })}
          </span>
          <Button repeats variant="link" isDisabled={page === 0} onPress={() => turn(page - 1)}>
            {t("common.page.previous")}
          </Button>
          <Button repeats variant="link" isDisabled={page === last} onPress={() => turn(page + 1)}>
            {t("common.page.next")}
          </Button>
        </div>
      )}
    </div>
  );
}
