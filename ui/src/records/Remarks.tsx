import { Link } from "@tanstack/react-router";
import { createContext, type ReactElement, type ReactNode, use, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Changed } from "@/backend";
import { Button } from "@/components/Button";
import { Modal } from "@/components/Modal";
import { Notice } from "@/components/Notice";

type Remark = Pick<Changed, "remark" | "stopped"> & { title?: string };

const TellContext = createContext<((remark: Remark) => void) | null>(null);

/**
 * Tells a person what their change led to, until they close it. It stands above every screen,
 * because a change can take away the very form that made it.
 */
export function RemarksProvider({ children }: { children: ReactNode }): ReactElement {
  const [told, setTold] = useState<Remark[]>([]);
  const [tell] = useState(() => (news: Remark) => {
    if (news.remark !== null || news.stopped.length > 0) setTold((before) => [...before, news]);
  });
  return (
    <TellContext value={tell}>
      {children}
      {told.length > 0 && <RemarksDialog told={told} onClose={() => setTold([])} />}
    </TellContext>
  );
}

export function useTell(): (remark: Remark) => void {
  const tell = use(TellContext);
  if (tell === null) throw new Error("useTell needs a RemarksProvider");
  return tell;
}

function RemarksDialog({ told, onClose }: { told: Remark[]; onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  const permits = [...new Set(told.flatMap(({ stopped }) => stopped))];
  return (
    <Modal
      title={permits.length > 0 ? t("watch.stopped.title") : (told[0]?.title ?? t("permit.saved"))}
      onClose={onClose}
    >
      <div className="change">
        <div className="change-fields stack padded">
          {told.map(({ remark, stopped }, index) => (
            <Notice key={index} tone={stopped.length > 0 ? "FAILED" : "UNKNOWN"} role="alert">
              {stopped.length === 0 ? (
                remark
              ) : (
                <strong>
                  {remark ?? t("watch.stopped.these", { permits: stopped.join(", ") })}
                </strong>
              )}
            </Notice>
          ))}
          {permits.length > 0 && (
            <>
              <p>{t("watch.stopped.advice")}</p>
              <div className="row links">
                {permits.map((permitId) => (
                  <Link
                    key={permitId}
                    className="link"
                    to="/permits/$permitId"
                    params={{ permitId }}
                    onClick={onClose}
                  >
                    {t("watch.stopped.open", { permit: permitId })}
                  </Link>
                ))}
              </div>
            </>
          )}
        </div>
        {/* Not focused: the Enter that sent the form, pressed twice, would close this unread. */}
        <div className="change-actions row end padded">
          <Button onPress={onClose}>{t("common.close")}</Button>
        </div>
      </div>
    </Modal>
  );
}
