import "./bundles.css";

import { Link } from "@tanstack/react-router";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { ReleaseView, Upgrade } from "@/backend";
import { Button } from "@/components/Button";
import { Failure } from "@/components/States";
import { Status } from "@/components/Status";
import { useInbox } from "@/records/inbox/InboxProvider";

import { Consequences } from "./Consequences";
import { Tallies } from "./MoveDialogs";
import { useRollout, useRollouts } from "./queries";
import { SignedDialog } from "./SignedDialog";

/** The rules that came with this version of Aval. The dialog outlasts the offer that it ends. */
export function UpgradeOffer(): ReactElement {
  const upgrade = useInbox().query.data?.upgrade ?? null;
  const [opened, setOpened] = useState<ReleaseView | null>(null);
  return (
    <>
      {upgrade !== null && <Offer upgrade={upgrade} onOpen={setOpened} />}
      {opened !== null && <UpgradeDialog bundle={opened} onClose={() => setOpened(null)} />}
    </>
  );
}

/** Whether the signed-in person can take every step that is left. */
function mayFinish({ stage, needs, mayCertify, may }: ReleaseView): boolean {
  const certifies = stage === "EVALUATING" && needs.every((each) => mayCertify.includes(each));
  return certifies || may.includes("activate");
}

function Offer(props: { upgrade: Upgrade; onOpen: (bundle: ReleaseView) => void }): ReactElement {
  const { upgrade, onOpen } = props;
  const { t } = useTranslation();
  const query = useRollouts();
  const bundle = query.data?.bundles.find(({ hash }) => hash === upgrade.bundle);
  const tone = upgrade.required ? "FAILED" : "NORMAL";
  return (
    <section
      className="upgrade stack tight"
      data-tone={tone}
      aria-label={t("bundles.offered.label")}
    >
      <h2>
        <Status tone={tone} icon={upgrade.required ? "warning" : "info"}>
          {t(upgrade.required ? "bundles.offered.required" : "bundles.offered.label")}
        </Status>
      </h2>
      <p>{upgrade.message}</p>
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {bundle !== undefined &&
        (mayFinish(bundle) ? (
          <Button variant={upgrade.required ? "primary" : "plain"} onPress={() => onOpen(bundle)}>
            {t("bundles.offered.offer")}
          </Button>
        ) : (
          <p>
            <strong>{t("bundles.offered.who")}</strong> <BundleLink hash={bundle.hash} />
          </p>
        ))}
    </section>
  );
}

function BundleLink({ hash }: { hash: string }): ReactElement {
  const { t } = useTranslation();
  return (
    <Link to="/bundles" search={{ hash }}>
      {t("bundles.offered.open")}
    </Link>
  );
}

function UpgradeDialog({
  bundle,
  onClose,
}: {
  bundle: ReleaseView;
  onClose: () => void;
}): ReactElement {
  const { t } = useTranslation();
  const query = useRollout(bundle.hash);
  // As they are now: an attempt that certified it and then failed leaves only the activation.
  const { needs } = query.data ?? bundle;
  return (
    <SignedDialog
      wide
      title={t("bundles.offered.title")}
      action={t(bundle.needs.length > 0 ? "bundles.offered.action" : "bundles.activate.action")}
      bundle={{ ...bundle, reason: t("bundles.offered.about") }}
      loading={query.isPending}
      unready={query.error?.message}
      step={(signer) => ({
        type: "activate",
        signer,
        after: needs.length > 0 ? [{ type: "certify", certifications: needs, signer }] : [],
      })}
      onClose={onClose}
    >
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.isSuccess && (
        <>
          <Consequences file={query.data} imminent />
          <Tallies file={query.data} />
        </>
      )}
      <p>
        {t("bundles.activate.consequence")} <BundleLink hash={bundle.hash} />
      </p>
      {bundle.needs.length > 0 && (
        <div>
          <h3 className="eyebrow">{t("bundles.certify.legend")}</h3>
          {bundle.needs.map((each) => (
            <p key={each}>
              <strong>{t(`bundles.certification.name.${each}`)}:</strong>{" "}
              {t(`bundles.certify.says.${each}`)}
            </p>
          ))}
        </div>
      )}
    </SignedDialog>
  );
}
