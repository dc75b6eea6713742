import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Replay, ReplayStep } from "@/backend";
import { Button } from "@/components/Button";
import { Fact, Facts } from "@/components/Facts";
import { Json } from "@/components/Json";
import { Modal } from "@/components/Modal";
import { ModeLabel } from "@/components/ModeLabel";
import { useFormat } from "@/time/useFormat";

/** The replay's current event, in words, with its recorded form under Details. */
export function CurrentEvent({
  replay,
  current,
}: {
  replay: Replay;
  current: ReplayStep;
}): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const [open, setOpen] = useState<"event" | "pinned" | null>(null);
  const close = (): void => setOpen(null);

  return (
    <div className="replay-row">
      <time className="soft" dateTime={current.at}>
        {format.exact(current.at)}
      </time>
      <strong className="replay-event" role="status" title={current.message}>
        {current.message}
      </strong>
      <Button variant="link" onPress={() => setOpen("event")}>
        {t("replay.event")}
      </Button>
      <Button variant="link" onPress={() => setOpen("pinned")}>
        {t("replay.pinned")}
      </Button>
      {open !== null && (
        <Modal wide title={t(`replay.${open}`)} badge={<ModeLabel mode="replay" />} onClose={close}>
          <section
            className="stack padded replay-data"
            aria-label={t(`replay.${open}`)}
            tabIndex={0}
          >
            {open === "event" ? (
              <>
                <p>{current.message}</p>
                <Facts>
                  <Fact label={t("replay.entry")}>{current.seq}</Fact>
                </Facts>
              </>
            ) : (
              <Facts>
                <Fact label={t("execution.history.execution")}>
                  <code>{replay.executionId}</code>
                </Fact>
                <Fact label={t("execution.history.bundle")}>
                  <code>{replay.bundle}</code>
                </Fact>
                <Fact label={t("execution.tabs.plan")}>
                  <code>{replay.request.plan}</code>
                </Fact>
              </Facts>
            )}
            <Json value={open === "event" ? replay.event : replay.input} />
          </section>
          <div className="row end padded">
            <Button onPress={close}>{t("common.close")}</Button>
          </div>
        </Modal>
      )}
    </div>
  );
}
