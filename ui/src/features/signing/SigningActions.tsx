import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Button } from "@/components/Button";
import { completesRound, isWaiting } from "@/records/executions/state";
import { NoSigning } from "@/records/NoSigning";
import { useCutOff } from "@/session/LiveUpdates";
import { useSession } from "@/session/SessionProvider";

import { awaited, callerMay, isRuledOut, possibleSigners, type Purpose } from "./signers";
import { SigningDialog } from "./SigningDialog";

export function SigningActions({ view }: { view: ExecutionView }): ReactElement {
  const { t } = useTranslation();
  const { account } = useSession();
  const cutOff = useCutOff() !== null;
  // The execution as it was when the dialog opened: that, and nothing newer, is what gets signed.
  const [signing, setSigning] = useState<{ purpose: Purpose; shown: ExecutionView } | null>(null);

  const forward = awaited(view);
  const anyoneMay = (purpose: Purpose): boolean =>
    !isRuledOut(view, purpose) && possibleSigners(view, purpose, account).length > 0;

  function offer(purpose: Purpose): string {
    if (!callerMay(view, purpose)) return t("signing.offer.other");
    return t(
      `signing.offer.${purpose === "APPROVE" && completesRound(view, account.user) ? "RELEASE" : purpose}`,
    );
  }

  return (
    <>
      {forward !== null && isWaiting(view) && (
        <div className="row">
          {anyoneMay("REJECT") && (
            <Button
              isDisabled={cutOff}
              onPress={() => setSigning({ purpose: "REJECT", shown: view })}
            >
              {t("signing.offer.REJECT")}
            </Button>
          )}
          {anyoneMay(forward) && (
            <Button
              variant="primary"
              isDisabled={cutOff}
              onPress={() => setSigning({ purpose: forward, shown: view })}
            >
              {offer(forward)}
            </Button>
          )}
        </div>
      )}
      {forward === "SETTLE" && anyoneMay(forward) && (
        <Button isDisabled={cutOff} onPress={() => setSigning({ purpose: forward, shown: view })}>
          {t("signing.offer.SETTLE")}
        </Button>
      )}
      {cutOff && forward !== null && anyoneMay(forward) && <NoSigning />}
      {signing !== null && (
        <SigningDialog {...signing} live={view} onClose={() => setSigning(null)} />
      )}
    </>
  );
}
