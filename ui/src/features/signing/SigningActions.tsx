import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView, Meaning } from "@/backend";
import { Button } from "@/components/Button";
import { isWaiting, needsOneMore } from "@/features/execution/state";
import { useSession } from "@/session/SessionProvider";

import { callerMay, possibleSigners } from "./signers";
import { SigningDialog } from "./SigningDialog";

export function SigningActions({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const { account } = useSession();
  // The execution as it was when the dialog opened: that, and nothing newer, is what gets signed.
  const [signing, setSigning] = useState<{ meaning: Meaning; shown: ExecutionView } | null>(null);

  const forward = view.state === "WAITING_REVIEW" ? "RESOLVE" : "APPROVE";
  const offer = forward === "APPROVE" && needsOneMore(view) ? "RELEASE" : forward;
  const yours = callerMay(view, forward);
  const anyoneMay = (meaning: Meaning): boolean =>
    possibleSigners(view, meaning, account).length > 0;

  return (
    <>
      {isWaiting(view) && (
        <div className="row">
          {anyoneMay("REJECT") && (
            <Button onPress={() => setSigning({ meaning: "REJECT", shown: view })}>
              {t("signing.offer.REJECT")}
            </Button>
          )}
          {anyoneMay(forward) && (
            <Button variant="primary" onPress={() => setSigning({ meaning: forward, shown: view })}>
              {t(`signing.offer.${yours ? offer : "other"}`)}
            </Button>
          )}
        </div>
      )}
      {signing !== null && (
        <SigningDialog {...signing} live={view} onClose={() => setSigning(null)} />
      )}
    </>
  );
}
