import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { ask, type NewAccount, type Session, type SiteView } from "@/backend";
import { BLANK_ACCOUNT } from "@/records/accounts/AccountFields";
import { RecoverySheet } from "@/records/accounts/RecoverySheet";

import type { Way } from "../StepForm";
import { type AreaDraft, areasOf, BLANK_AREA } from "./areas";
import { AreasStep } from "./AreasStep";
import { OwnStep, PeopleStep } from "./PeopleStep";
import { localTimeZone, type SiteDraft, tenantOf } from "./site";
import { SiteStep } from "./SiteStep";

const STEPS = ["site", "own", "people", "areas", "code"] as const;
const FOUNDER: NewAccount = { ...BLANK_ACCOUNT, roles: [...BLANK_ACCOUNT.roles, "admin"] };

interface Props {
  /** The short names that are taken. */
  taken: string[];
  /** With no session if the site was made but signing in failed. */
  onDone: (site: SiteView, session: Session | null) => unknown;
  onBack: () => void;
}

/** Nothing is made until the last form, so a site is never left half set up. */
export function SetUp({ taken, onDone, onBack }: Props): ReactElement {
  const { t } = useTranslation();
  const [step, setStep] = useState<(typeof STEPS)[number]>("site");
  const [site, setSite] = useState<SiteDraft>({
    name: "",
    tenant: null,
    timeZone: localTimeZone(),
    backupFolder: "",
  });
  const [admin, setAdmin] = useState(FOUNDER);
  const [people, setPeople] = useState<NewAccount[]>([]);
  const [areas, setAreas] = useState<AreaDraft[]>([BLANK_AREA]);

  const create = useMutation({
    mutationFn: () =>
      ask({
        type: "createSite",
        tenant: tenantOf(site),
        name: site.name.trim(),
        timeZone: site.timeZone,
        backupFolder: site.backupFolder.trim() || undefined,
        admin,
        people,
        areas: areasOf(areas),
      }),
    onSuccess: () => setStep("code"),
  });
  const enter = useMutation({
    mutationFn: async (made: SiteView) => {
      const credentials = { user: admin.user, passphrase: admin.passphrase };
      const signIn = ask({ type: "signIn", tenant: made.tenant, credentials });
      await onDone(made, await signIn.catch(() => null));
    },
  });
  const between = (back: typeof step, next: typeof step): Way => ({
    onBack: () => setStep(back),
    onSubmit: () => setStep(next),
  });

  return (
    <>
      <ol className="setup-steps" aria-label={t("signIn.setUp")}>
        {STEPS.map((each) => (
          <li key={each} aria-current={each === step ? "step" : undefined}>
            {t(`signIn.step.${each}`)}
          </li>
        ))}
      </ol>
      {step === "site" && (
        <SiteStep
          value={site}
          taken={taken}
          onChange={setSite}
          onBack={onBack}
          onSubmit={() => setStep("own")}
        />
      )}
      {step === "own" && (
        <OwnStep value={admin} others={people} onChange={setAdmin} {...between("site", "people")} />
      )}
      {step === "people" && (
        <PeopleStep
          admin={admin}
          value={people}
          onChange={setPeople}
          {...between("own", "areas")}
        />
      )}
      {step === "areas" && (
        <AreasStep
          value={areas}
          progress={create}
          onChange={setAreas}
          onBack={() => setStep("people")}
          onSubmit={create.mutate}
        />
      )}
      {step === "code" && create.isSuccess && (
        <>
          <h1>{t("signIn.created", { site: create.data.name })}</h1>
          <RecoverySheet
            site={create.data.name}
            code={create.data.recoveryCode ?? ""}
            action={t(admin.roles.includes("officer") ? "signIn.toImport" : "signIn.signIn")}
            isPending={enter.isPending}
            onKept={() => enter.mutate(create.data)}
          />
        </>
      )}
    </>
  );
}
