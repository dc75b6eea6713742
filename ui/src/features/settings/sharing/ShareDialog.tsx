import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Sharing } from "@/backend";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Notice } from "@/components/Notice";
import { useSession } from "@/session/SessionProvider";
import { useDraft } from "@/session/useDraft";

const EVERY_NETWORK = "0.0.0.0:7443";

export function ShareDialog(props: { last: Sharing | null; onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  const { ask, site } = useSession();
  const queries = useQueryClient();
  const draft = useDraft(["share"], { listen: props.last?.listen ?? EVERY_NETWORK });
  const { listen } = draft.value;
  const share = useMutation({
    mutationFn: () => ask({ type: "share", listen: listen.trim() }),
    onSuccess: draft.forget,
    onSettled: () => queries.invalidateQueries({ queryKey: ["link"] }),
  });
  return (
    <FormDialog
      title={t("sharing.start.title", { site: site.name })}
      action={t("sharing.start.action")}
      draft={draft}
      progress={share}
      onSubmit={() => share.mutate(undefined, { onSuccess: props.onClose })}
      onClose={props.onClose}
    >
      <p>{t("sharing.exposes")}</p>
      {site.demo !== null && <Notice tone="UNKNOWN">{t("sharing.start.demo")}</Notice>}
      <Field
        autoFocus
        label={t("sharing.start.listen")}
        hint={t("sharing.start.listenHint")}
        autoComplete="off"
        value={listen}
        onChange={(listen) => draft.edit({ listen })}
      />
    </FormDialog>
  );
}
