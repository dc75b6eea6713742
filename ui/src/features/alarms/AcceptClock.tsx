import { useMutation, useQueryClient } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { Form } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Modal } from "@/components/Modal";
import { ErrorNotice } from "@/components/Notice";
import { useSession } from "@/session/SessionProvider";

export function AcceptClock({ alarm }: { alarm: string }): ReactElement {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button variant="link" onPress={() => setAsking(true)}>
        {t("alarms.clock.offer")}
      </Button>
      {asking && <ReasonDialog alarm={alarm} onClose={() => setAsking(false)} />}
    </>
  );
}

function ReasonDialog({ alarm, onClose }: { alarm: string; onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const queries = useQueryClient();
  const [reason, setReason] = useState("");
  const accept = useMutation({
    mutationFn: () => ask({ type: "acceptClock", reason: reason.trim() }),
    onSettled: () => queries.invalidateQueries(),
  });

  return (
    <Modal title={t("alarms.clock.title")} busy={accept.isPending} onClose={onClose}>
      <Form
        className="stack padded"
        onSubmit={(event) => {
          event.preventDefault();
          if (!accept.isPending) accept.mutate(undefined, { onSuccess: onClose });
        }}
      >
        <p>{alarm}</p>
        <p>{t("alarms.clock.effect")}</p>
        <Field
          multiline
          autoFocus
          label={t("signing.reason")}
          value={reason}
          onChange={setReason}
          validate={(text) => (text.trim() === "" ? t("common.required") : null)}
        />
        <ErrorNotice error={accept.error} />
        <div className="row end">
          <Button isDisabled={accept.isPending} onPress={onClose}>
            {t("common.back")}
          </Button>
          <Button type="submit" variant="primary" isPending={accept.isPending}>
            {t("alarms.clock.action")}
          </Button>
        </div>
      </Form>
    </Modal>
  );
}
