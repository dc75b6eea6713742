import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ExecutionView } from "@/backend";
import { Modal } from "@/components/Modal";
import { ModeLabel } from "@/components/ModeLabel";
import { useDecision } from "@/features/execution/queries";
import { needsOneMore } from "@/features/execution/state";

import { isOutdated, meaningOf, type Purpose } from "./signers";
import { type Signature, SigningForm } from "./SigningForm";
import { SigningSubject } from "./SigningSubject";

interface Props {
  purpose: Purpose;
  shown: ExecutionView;
  live: ExecutionView;
  onClose: () => void;
}

export function SigningDialog({ purpose, shown, live, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const sign = useDecision();

  // Someone else's vote can make this one the last, so the round is followed live. It is held
  // still from the moment of signing, or one's own vote would read as someone else's change.
  const [atSigning, setAtSigning] = useState(live);
  const round = sign.isPending || sign.isSuccess ? atSigning : live;
  const outdated = isOutdated(shown, round);
  const { votes } = outdated ? shown : round;

  function submit({ signer, reason }: Signature): void {
    setAtSigning(live);
    sign.mutate(
      {
        type: "sign",
        execution: shown.executionId,
        binding: shown.binding,
        meaning: meaningOf(purpose),
        reason,
        signer,
      },
      { onSuccess: onClose },
    );
  }

  return (
    <Modal
      wide
      title={t(`signing.title.${purpose}`, { permit: shown.permitId })}
      badge={<ModeLabel mode={shown.demo ? "demo" : "live"} />}
      busy={sign.isPending}
      onClose={onClose}
    >
      <div className="signing">
        <SigningSubject view={shown} votes={votes} />
        <SigningForm
          view={shown}
          purpose={purpose}
          releases={purpose === "APPROVE" && needsOneMore({ ...shown, votes })}
          outdated={outdated}
          progress={sign}
          onSign={submit}
          onClose={onClose}
        />
      </div>
    </Modal>
  );
}
