import { useMutation } from "@tanstack/react-query";
import { type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { ask, type Credentials, type Link, type Session, type SiteView } from "@/backend";
import { Button } from "@/components/Button";
import { Field } from "@/components/Field";
import { Form } from "@/components/Form";
import { ModeLabel } from "@/components/ModeLabel";
import { ErrorNotice, Notice } from "@/components/Notice";
import type { LastSignIn } from "@/session/SessionProvider";
import { IDLE_LOCK_MINUTES } from "@/session/useIdleLock";

import { DemoPeople } from "./DemoPeople";
import { StaleDemo } from "./StaleDemo";

interface Props {
  site: SiteView;
  link: Link;
  lastSignIn: LastSignIn | null;
  /** Says on a locked screen that something waits. */
  bell: (doorbell: string) => ReactNode;
  onEnter: (session: Session) => void;
  onForgot: () => void;
  onDemoRestarted: () => void;
}

export function SignIn(props: Props): ReactElement {
  const { site, link, lastSignIn, bell, onEnter, onForgot, onDemoRestarted } = props;
  const { t } = useTranslation();
  const interrupted = lastSignIn !== null && lastSignIn.reason !== "chosen";
  const [user, setUser] = useState(interrupted ? lastSignIn.user : "");
  const [passphrase, setPassphrase] = useState("");

  const signIn = useMutation({
    mutationFn: (credentials: Credentials) =>
      ask({ type: "signIn", tenant: site.tenant, credentials }),
    onSuccess: onEnter,
    onError: () => setPassphrase(""),
  });

  return (
    <>
      <div className="sign-in-title">
        <h1>{t("signIn.signInTo", { site: site.name })}</h1>
        <ModeLabel mode={site.demo === null ? "live" : "demo"} />
      </div>
      {interrupted && (
        <Notice tone="NORMAL" role="status">
          {lastSignIn.reason === "idle" && t("signIn.locked", { minutes: IDLE_LOCK_MINUTES })}
          {lastSignIn.reason === "expired" && t("signIn.expired")}
          {lastSignIn.reason === "passphrase" && t("signIn.newPassphrase")}
        </Notice>
      )}
      {interrupted && lastSignIn.doorbell !== null && bell(lastSignIn.doorbell)}
      {site.demo !== null && (
        <>
          <StaleDemo demo={site.demo} mayRestart={link.maySetUp} onRestarted={onDemoRestarted} />
          <DemoPeople demo={site.demo} busy={signIn.isPending} onPick={signIn.mutate} />
        </>
      )}
      <Form
        className="stack"
        blocked={signIn.isPending}
        onSubmit={() => signIn.mutate({ user: user.trim(), passphrase })}
      >
        <div className="columns">
          <Field
            label={t("signIn.user")}
            autoComplete="username"
            autoFocus={site.demo === null && !interrupted}
            value={user}
            onChange={setUser}
          />
          <Field
            label={t("common.passphrase")}
            type="password"
            autoComplete="off"
            autoFocus={interrupted}
            value={passphrase}
            onChange={setPassphrase}
          />
        </div>
        <ErrorNotice error={signIn.error} />
        <Button type="submit" variant="primary" isPending={signIn.isPending}>
          {t("signIn.signIn")}
        </Button>
      </Form>
      {site.demo === null && (
        <div>
          <Button variant="link" onPress={onForgot}>
            {t("signIn.recover.offer")}
          </Button>
        </div>
      )}
    </>
  );
}
