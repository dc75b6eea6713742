import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";

import { ExportDialog, type Offer } from "./ExportDialog";

export function ExportButton({
  offer,
  isDisabled,
}: {
  offer: Offer;
  isDisabled?: boolean;
}): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button isDisabled={isDisabled} onPress={() => setOpen(true)}>
        {t("exports.offer")}
      </Button>
      {open && <ExportDialog offer={offer} onClose={() => setOpen(false)} />}
    </>
  );
}
