import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import type { Files } from "@/records/bundles/files";

import { useRollouts } from "../queries";
import { ProposeDialog } from "./ProposeDialog";

/** Offers to propose the edited bundle, to someone who may. */
export function ProposeEdits({ files, valid }: { files: Files; valid: boolean }): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const rollouts = useRollouts();
  return (
    <>
      {rollouts.data?.mayPropose === true && (
        <Button isDisabled={!valid} onPress={() => setOpen(true)}>
          {t("bundles.propose.offer")}
        </Button>
      )}
      {open && (
        <ProposeDialog
          proposal={{ type: "files", bundle: { files } }}
          onClose={() => setOpen(false)}
        >
          <p>{t("bundles.propose.edits")}</p>
        </ProposeDialog>
      )}
    </>
  );
}
