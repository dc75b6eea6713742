import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { ReasonDialog } from "@/components/ReasonDialog";
import { useSession } from "@/session/SessionProvider";

export function AcceptClock({ alarm }: { alarm: string }): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const queries = useQueryClient();
  const [asking, setAsking] = useState(false);
  const accept = useMutation({
    mutationFn: (reason: string) => ask({ type: "acceptClock", reason }),
    onSettled: () => queries.invalidateQueries(),
  });

  function close(): void {
    setAsking(false);
    accept.reset();
  }

  return (
    <>
      <Button variant="link" onPress={() => setAsking(true)}>
        {t("alarms.clock.offer")}
      </Button>
      {asking && (
        <ReasonDialog
          title={t("alarms.clock.title")}
          action={t("alarms.clock.action")}
          progress={accept}
          onSubmit={(reason) => accept.mutate(reason, { onSuccess: close })}
          onClose={close}
        >
          <p>{alarm}</p>
          <p>{t("alarms.clock.effect")}</p>
        </ReasonDialog>
      )}
    </>
  );
}
