import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Changed } from "@/backend";
import { Field } from "@/components/Field";
import { Notice } from "@/components/Notice";
import { useSession } from "@/session/SessionProvider";

import { SecondedDialog } from "../SecondedDialog";

interface Props {
  onDone: (erased: Changed) => void;
  onClose: () => void;
}

/** It takes a number, since an administrator may not read people. */
export function EraseDialog(props: Props): ReactElement {
  const { t } = useTranslation();
  const { ask } = useSession();
  const [id, setId] = useState("");
  return (
    <SecondedDialog
      {...props}
      variant="danger"
      approver="always"
      title={t("privacy.erase.title")}
      action={t("privacy.erase.action")}
      send={(second) => ask({ type: "erasePerson", id: id.trim(), second })}
    >
      <Notice tone="UNKNOWN">
        <strong>{t("privacy.erase.forGood")}</strong> {t("privacy.erase.consequence")}
      </Notice>
      <Field
        autoFocus
        label={t("people.person.number")}
        hint={t("privacy.erase.numberHint")}
        autoComplete="off"
        value={id}
        onChange={setId}
      />
    </SecondedDialog>
  );
}
