import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { ReasonDialog } from "@/components/ReasonDialog";
import { useTell } from "@/records/Remarks";
import { useSession } from "@/session/SessionProvider";

const REQUESTS = { clock: "acceptClock", store: "acceptStore" } as const;

interface Props {
  kind: keyof typeof REQUESTS;
  alarm: string;
  onAccepted?: () => void;
}

/** An administrator records the cause of an alarm, which lets releases resume. */
export function AcceptAlarm({ kind, alarm, onAccepted }: Props): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const queries = useQueryClient();
  const tell = useTell();
  const [asking, setAsking] = useState(false);
  const accept = useMutation({
    mutationFn: (reason: string) => ask({ type: REQUESTS[kind], reason }),
    onSuccess: ({ remark = null }) => {
      tell({ title: t("alarms.recordAgain"), remark, stopped: [] });
      onAccepted?.();
    },
    onSettled: () => queries.invalidateQueries(),
  });

  function close(): void {
    setAsking(false);
    accept.reset();
  }

  return (
    <>
      <Button variant="link" onPress={() => setAsking(true)}>
        {t("alarms.offer")}
      </Button>
      {asking && (
        <ReasonDialog
          draftKey={["acceptAlarm", kind]}
          title={t(`alarms.${kind}.title`)}
          action={t("alarms.action")}
          progress={accept}
          send={(reason) => accept.mutateAsync(reason, { onSuccess: close })}
          onClose={close}
        >
          <p>{alarm}</p>
          <p>{t(`alarms.${kind}.effect`)}</p>
        </ReasonDialog>
      )}
    </>
  );
}
