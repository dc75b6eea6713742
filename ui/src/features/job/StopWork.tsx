import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { Icon } from "@/components/Icon";
import type { Keeper } from "@/records/job/useKeeper";
import { useDraft } from "@/session/useDraft";

interface Props {
  id: string;
  keep: Keeper["keep"];
}

/** Two taps and no typing. One would let a sleeve suspend the permit. */
export function StopWork({ id, keep }: Props): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="danger" onPress={() => setOpen(true)}>
        <Icon name="stop" />
        {t("job.stop.offer")}
      </Button>
      {open && <StopDialog id={id} keep={keep} onClose={() => setOpen(false)} />}
    </>
  );
}

function StopDialog({ id, keep, onClose }: Props & { onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft(["stop", id], { reason: "" });
  const { reason } = draft.value;

  function stop(): void {
    keep({ type: "workPermit.suspend", id, reason: reason.trim() || t("job.stop.unexplained") });
    draft.forget();
    onClose();
  }

  return (
    <FormDialog
      draft={draft}
      title={t("job.stop.title", { permit: id })}
      action={t("job.stop.action")}
      variant="danger"
      onSubmit={stop}
      onClose={onClose}
    >
      <p>{t("job.stop.consequence")}</p>
      <Field
        optional
        label={t("signing.reason")}
        autoComplete="off"
        value={reason}
        onChange={(reason) => draft.edit({ reason })}
      />
    </FormDialog>
  );
}
