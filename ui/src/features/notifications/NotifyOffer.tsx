import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { askToNotify, notifyPermission } from "@/backend";
import { Button } from "@/components/Button";

/** Offers to turn notifications on, or says why they cannot be. Draws nothing once they are on. */
export function NotifyOffer(): ReactElement | null {
  const { t } = useTranslation();
  const [permission, setPermission] = useState(notifyPermission);
  if (permission === "granted") return null;
  if (permission !== "default")
    return <span className="soft">{t(`notifications.${permission}`)}</span>;
  return (
    <Button variant="link" onPress={() => void askToNotify().then(setPermission)}>
      {t("notifications.offer")}
    </Button>
  );
}
