import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import { hasCode } from "@/backend";
import { Button } from "@/components/Button";
import { Confirm } from "@/components/Confirm";
import { ErrorNotice } from "@/components/Notice";

import { useCheck } from "./queries";

interface Props {
  permit: string;
  primary: boolean;
  children: string;
}

/** Starts a check. If that would discard signatures, on whichever execution, it says whose and asks. */
export function CheckButton({ permit, primary, children }: Props): ReactElement {
  const check = useCheck(permit);
  const signed = hasCode(check.error, "SIGNED") ? check.error : null;
  return (
    <>
      <Button
        variant={primary ? "primary" : "plain"}
        isPending={check.isPending}
        onPress={() => check.mutate({ told: false })}
      >
        {children}
      </Button>
      {signed === null ? (
        <ErrorNotice error={check.error} />
      ) : (
        <Recheck permit={permit} consequence={signed.message} onClose={check.reset} />
      )}
    </>
  );
}

export function Recheck(props: {
  permit: string;
  consequence: string;
  onClose: () => void;
}): ReactElement {
  const { permit, consequence, onClose } = props;
  const { t } = useTranslation();
  const check = useCheck(permit);
  return (
    <Confirm
      title={t("execution.recheck.title", { permit })}
      consequence={consequence}
      action={t("execution.checkAgain")}
      progress={check}
      onConfirm={() => check.mutate({ told: true })}
      onClose={onClose}
    />
  );
}
