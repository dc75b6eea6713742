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
    mutationFn: () => ask({ type: "startDemo", reset: true, history: true }),
    onSuccess: () => {
      setAsking(false);
      onRestarted();
    },
  });

  if (now < Date.parse(demo.staleAt)) return null;
  const offer = mayRestart && (
    <Button variant="link" onPress={() => setAsking(true)}>
      {t("signIn.stale.offer")}
    </Button>
  );
  return (
    <>
      <Notice tone="UNKNOWN" icon="clock" role="status" action={offer}>
        {t("signIn.stale.notice")}
      </Notice>
      {asking && (
        <Confirm
          title={t("signIn.stale.title")}
          consequence={t("signIn.stale.consequence")}
          action={t("signIn.stale.action")}
          progress={restart}
          onConfirm={() => restart.mutate()}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
