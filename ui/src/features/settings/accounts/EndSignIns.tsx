import { useMutation } from "@tanstack/react-query";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Confirm } from "@/components/Confirm";
import { useSession } from "@/session/SessionProvider";

import type { AccountDialogProps } from "./AccountDialogs";

export function EndSignIns({ account, onDone, onClose }: AccountDialogProps): ReactElement {
  const { t } = useTranslation();
  const { ask, leave, account: me } = useSession();
  const { user, name } = account;
  const own = user === me.user;
  const end = useMutation({
    mutationFn: () => ask({ type: "endSignIns", user }),
    onSuccess: () => (own ? leave("chosen") : onDone(t("endSignIns.done", { name }))),
  });
  return (
    <Confirm
      title={own ? t("endSignIns.own.title") : t("endSignIns.other.title", { name })}
      consequence={t(own ? "endSignIns.own.consequence" : "endSignIns.other.consequence")}
      action={t("endSignIns.action")}
      progress={end}
      onConfirm={() => end.mutate()}
      onClose={onClose}
    />
  );
}
