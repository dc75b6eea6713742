import "./signing.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { type ExecutionView, isUnanswered } from "@/backend";
import { Modal } from "@/components/Modal";
import { ModeLabel } from "@/components/ModeLabel";
import { useDecision } from "@/records/executions/queries";
import { useCutOff } from "@/session/LiveUpdates";
import { useDraft } from "@/session/useDraft";

import type { Obstacle } from "./ObstacleNotice";
import { isOutdated, isRuledOut, meaningOf, type Purpose } from "./signers";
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
  // Only the reason is kept. Who signs is chosen, and proved, each time.
  const draft = useDraft(["sign", shown.executionId, purpose], { reason: "" });
  const title = t(`signing.title.${purpose}`, { permit: shown.permitId });
  const cutOff = useCutOff() !== null;
  const lost = isUnanswered(sign.error);

  // Someone else's vote can make this one the last, so the round is followed live. It is held
  // still from the moment of signing, or one's own vote would read as someone else's change.
  const [atSigning, setAtSigning] = useState(live);
  const round = sign.isPending || sign.isSuccess || lost ? atSigning : live;
  const outdated = isOutdated(shown, round);
  const { votes, approvalsRequired } = outdated ? shown : round;
  // Only a warning outlives the check that it was about.
  const now = outdated && round.now?.clear === true ? null : round.now;
  const view = { ...shown, votes, approvalsRequired, now };

  function obstacle(): Obstacle | null {
    if (lost) {
      const user = sign.variables?.type === "sign" ? sign.variables.signer.user : null;
      const hasVoted = (view: ExecutionView): boolean =>
        view.votes.some(({ by }) => by.user === user);
      return purpose === "APPROVE" && hasVoted(live) && !hasVoted(atSigning) ? "found" : "lost";
    }
    if (outdated) return "outdated";
    if (isRuledOut(round, purpose)) return "lapsed";
    return cutOff ? "cutOff" : null;
  }

  function submit({ signer, reason }: Signature): void {
    setAtSigning(live);
    const signing = sign.mutateAsync(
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
    draft.forgetAfter(signing);
  }

  return (
    <Modal
      wide
      title={title}
      badge={<ModeLabel mode={shown.demo ? "demo" : "live"} />}
      busy={sign.isPending}
      onClose={onClose}
    >
      <div className="signing">
        <SigningSubject view={view} />
        <SigningForm
          view={view}
          purpose={purpose}
          title={title}
          draft={draft}
          obstacle={obstacle()}
          progress={{ isPending: sign.isPending, error: lost ? null : sign.error }}
          onSign={submit}
          onClose={onClose}
        />
      </div>
    </Modal>
  );
}
