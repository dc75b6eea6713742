import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { ask, type DemoView } from "@/backend";
import { Button } from "@/components/Button";
import { Confirm } from "@/components/Confirm";
import { Notice } from "@/components/Notice";
import { useNow } from "@/time/useNow";

interface Props {
  demo: DemoView;
  mayRestart: boolean;
  onRestarted: () => void;
}

/** Offers to start the demo again once its dates have gone stale. */
export function StaleDemo({ demo, mayRestart, onRestarted }: Props): ReactElement | null {
  const { t } = useTranslation();
  const now = useNow();
  const [asking, setAsking] = useState(false);
  const restart = useMutation({
    mutationFn: () => ask({ type: "startDemo", reset: true }),
    onSuccess: () => {
      setAsking(false);
      onRestarted();
    },
  });

  if (now < Date.parse(demo.staleAt)) return null;
  const offer = mayRestart && (
    <Button variant="link" onPress={() => setAsking(true)}>
      {t("entry.stale.offer")}
    </Button>
  );
  return (
    <>
      <Notice tone="UNKNOWN" icon="clock" role="status" action={offer}>
        {t("entry.stale.notice")}
      </Notice>
      {asking && (
        <Confirm
          title={t("entry.stale.title")}
          consequence={t("entry.stale.consequence")}
          action={t("entry.stale.action")}
          progress={restart}
          onConfirm={() => restart.mutate()}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
