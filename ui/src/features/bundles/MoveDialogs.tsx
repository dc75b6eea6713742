import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Certification, ReleaseFile, ReleaseView } from "@/backend";
import { Checkbox } from "@/components/Checkbox";
import { ReasonDialog } from "@/components/ReasonDialog";
import { ReasonField } from "@/components/ReasonField";
import { Failure } from "@/components/States";
import { KeptRules } from "@/records/bundles/KeptRules";
import { useDraft } from "@/session/useDraft";

import { Consequences } from "./Consequences";
import { useMove, useRollout } from "./queries";
import { SignedDialog } from "./SignedDialog";
import { TallyNotice } from "./TallyNotice";

interface Props {
  file: ReleaseFile;
  onClose: () => void;
}

export function CertifyDialog({ file, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const [ticked, setTicked] = useState<Partial<Record<Certification, boolean>>>({});
  const certifications = file.mayCertify.filter((each) => ticked[each]);
  return (
    <SignedDialog
      title={t("bundles.certify.title")}
      action={t("bundles.certify.action")}
      bundle={file}
      unready={certifications.length === 0 ? t("bundles.certify.noneChosen") : undefined}
      step={(signer) => ({ type: "certify", certifications, signer })}
      onClose={onClose}
    >
      <Tallies file={file} />
      <fieldset className="stack tight">
        <legend>{t("bundles.certify.legend")}</legend>
        {file.mayCertify.map((each) => (
          <Checkbox
            key={each}
            checked={certifications.includes(each)}
            onChange={(checked) => setTicked({ ...ticked, [each]: checked })}
          >
            <strong>{t(`bundles.certification.name.${each}`)}:</strong>{" "}
            {t(`bundles.certify.says.${each}`)}
          </Checkbox>
        ))}
      </fieldset>
    </SignedDialog>
  );
}

export function ActivateDialog({ file, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <SignedDialog
      autoFocus
      title={t("bundles.activate.title")}
      action={t("bundles.activate.action")}
      bundle={file}
      step={(signer) => ({ type: "activate", signer })}
      onClose={onClose}
    >
      <Consequences file={file} imminent />
      <Tallies file={file} />
      <p>{t("bundles.activate.consequence")}</p>
    </SignedDialog>
  );
}

export function RollBackDialog(props: { to: ReleaseView; onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  // Held from when the dialog opened: after the rollback, `props.to` is another bundle.
  const [to] = useState(props.to);
  const draft = useDraft(["rollBack", to.hash], { reason: "" });
  const { reason } = draft.value;
  const query = useRollout(to.hash);
  return (
    <SignedDialog
      title={t("bundles.rollBack.title")}
      action={t("bundles.rollBack.action")}
      variant="danger"
      draft={draft}
      bundle={to}
      loading={query.isPending}
      step={(signer) => ({ type: "rollBack", reason: reason.trim(), signer })}
      onClose={props.onClose}
    >
      {query.isSuccess && <Consequences file={query.data} imminent />}
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      <p>{t("bundles.rollBack.consequence")}</p>
      <ReasonField value={reason} onChange={(reason) => draft.edit({ reason })} />
    </SignedDialog>
  );
}

export function RetireDialog({ file, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const move = useMove(file.hash);
  return (
    <ReasonDialog
      draftKey={["retire", file.hash]}
      title={t("bundles.retire.title")}
      action={t("bundles.retire.action")}
      variant="danger"
      progress={move}
      send={(reason) => move.mutateAsync({ type: "retire", reason }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>{t(file.stage === "DEPRECATED" ? "bundles.retire.earlier" : "bundles.retire.proposal")}</p>
    </ReasonDialog>
  );
}

/** What the signer is vouching for, said again where they sign. */
export function Tallies({ file: { canary, evaluation } }: { file: ReleaseFile }): ReactElement {
  const { t } = useTranslation();
  const kept = [evaluation?.past, canary].flatMap((tally) => tally?.keptRules ?? []);
  return (
    <>
      {evaluation !== null && (
        <TallyNotice label={t("bundles.past.title")} tally={evaluation.past} />
      )}
      {canary !== null && <TallyNotice label={t("bundles.canary.title")} tally={canary} />}
      <KeptRules rules={[...new Set(kept)]} />
    </>
  );
}
