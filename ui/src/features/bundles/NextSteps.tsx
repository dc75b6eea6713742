import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ReleaseFile, ReleaseView } from "@/backend";
import { Button } from "@/components/Button";
import { ErrorNotice } from "@/components/Notice";
import { Working } from "@/components/Working";
import { NoSigning } from "@/records/NoSigning";
import { useCutOff } from "@/session/LiveUpdates";
import { useLongCall, wasStopped } from "@/session/useLongCall";

import { ActivateDialog, CertifyDialog, RetireDialog, RollBackDialog } from "./MoveDialogs";
import { useMove } from "./queries";
import { StageStatus } from "./StageStatus";

interface Props {
  file: ReleaseFile;
  /** The one that rolling back would bring back. */
  previous: ReleaseView | undefined;
}

/** A bundle's stage, what the signed-in person may do next, or else who has to. */
export function NextSteps({ file, previous }: Props): ReactElement {
  const { t } = useTranslation();
  const [open, setOpen] = useState<"certify" | "activate" | "rollBack" | "retire" | null>(null);
  const cutOff = useCutOff() !== null;
  const long = useLongCall();
  const evaluate = useMove(file.hash, long.ask);
  const shadow = useMove(file.hash);
  const close = (): void => setOpen(null);

  const { stage } = file;
  const may = (move: string): boolean => file.may.includes(move);
  const back = stage === "ACTIVE" || file.previous ? previous : undefined;
  const mayRollBack = back?.may.includes("rollBack") === true;
  const mayCertify = file.mayCertify.length > 0;
  const awaited = {
    evaluate: (stage === "DRAFT" || stage === "TESTING") && !may("evaluate"),
    certify: stage === "EVALUATING" && !mayCertify,
    activate: (stage === "APPROVED" || stage === "CANARY") && !may("activate"),
    rollBack: back !== undefined && !mayRollBack,
  };
  const others = (Object.keys(awaited) as (keyof typeof awaited)[]).find((step) => awaited[step]);

  return (
    <section className="rollout-next card padded stack" aria-label={t("bundles.next")}>
      <div className="row">
        <div className="rollout-stage" role="status">
          <StageStatus stage={stage} />
          <p>{t(`bundles.meaning.${stage}`)}</p>
          {others !== undefined && (
            <p className="soft">{t(`bundles.who.${others}`, { name: file.proposedBy })}</p>
          )}
        </div>
        {may("retire") && !evaluate.isPending && (
          <Button onPress={() => setOpen("retire")}>{t("bundles.retire.offer")}</Button>
        )}
        {may("startCanary") && (
          <Button
            isPending={shadow.isPending}
            onPress={() => shadow.mutate({ type: "startCanary" })}
          >
            {t("bundles.canary.start")}
          </Button>
        )}
        {may("evaluate") && (
          <Button
            variant="primary"
            isPending={evaluate.isPending}
            onPress={() => evaluate.mutate({ type: "evaluate" })}
          >
            {t(stage === "DRAFT" ? "bundles.evaluate.offer" : "bundles.evaluate.again")}
          </Button>
        )}
        {mayCertify && (
          <Button variant="primary" isDisabled={cutOff} onPress={() => setOpen("certify")}>
            {t("bundles.certify.offer")}
          </Button>
        )}
        {may("activate") && (
          <Button variant="primary" isDisabled={cutOff} onPress={() => setOpen("activate")}>
            {t("bundles.activate.offer")}
          </Button>
        )}
        {mayRollBack && (
          <Button isDisabled={cutOff} onPress={() => setOpen("rollBack")}>
            {t(file.previous ? "bundles.rollBack.toThis" : "bundles.rollBack.offer")}
          </Button>
        )}
      </div>
      {cutOff && (mayCertify || may("activate") || mayRollBack) && <NoSigning />}
      {evaluate.isPending && (
        <Working
          label={t("bundles.evaluate.running")}
          progress={long.progress}
          stopping={long.stopping}
          onStop={long.stop}
        />
      )}
      <ErrorNotice error={wasStopped(evaluate.error) ? null : evaluate.error} />
      <ErrorNotice error={shadow.error} />
      {open === "certify" && <CertifyDialog file={file} onClose={close} />}
      {open === "activate" && <ActivateDialog file={file} onClose={close} />}
      {open === "retire" && <RetireDialog file={file} onClose={close} />}
      {open === "rollBack" && back !== undefined && <RollBackDialog to={back} onClose={close} />}
    </section>
  );
}
