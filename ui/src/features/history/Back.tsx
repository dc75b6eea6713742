import { useCanGoBack, useRouter } from "@tanstack/react-router";
import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Icon } from "@/components/Icon";

/** The desktop window has no Back button of its own to return to a search with its filters. */
export function Back(): ReactElement {
  const { t } = useTranslation();
  const router = useRouter();
  const canGoBack = useCanGoBack();
  return (
    <Button
      variant="link"
      onPress={() =>
        canGoBack ? router.history.back() : void router.navigate({ to: "/executions" })
      }
    >
      <Icon name="previous" />
      {t("common.back")}
    </Button>
  );
}
