import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { ask, type Link } from "@/backend";
import { Button } from "@/components/Button";
import { Confirm } from "@/components/Confirm";

import { JoinedTo } from "./JoinedTo";

/**
 * Names the server that a console has joined, and offers to leave it, even if it is unreachable.
 */
export function Leave({ link, onLeft }: { link: Link; onLeft: () => void }): ReactElement {
  const { t } = useTranslation();
  const [asking, setAsking] = useState(false);
  const leave = useMutation({ mutationFn: () => ask({ type: "leave" }), onSuccess: onLeft });
  return (
    <div className="server-line row">
      <JoinedTo link={link} />
      <Button variant="link" onPress={() => setAsking(true)}>
        {t("link.leave.offer")}
      </Button>
      {asking && (
        <Confirm
          title={t("link.leave.title")}
          consequence={t("link.leave.consequence")}
          action={t("link.leave.action")}
          progress={leave}
          onConfirm={() => leave.mutate()}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}
