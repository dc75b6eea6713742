import { useMutation } from "@tanstack/react-query";
import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Fact, Facts } from "@/components/Facts";
import { Field } from "@/components/Field";
import { FormDialog } from "@/components/FormDialog";
import { NewPassphrase } from "@/records/accounts/NewPassphrase";
import { RoleNames } from "@/records/accounts/Roles";
import { useSession } from "@/session/SessionProvider";

import { EndSignIns } from "./EndSignIns";

export function OwnSection(): ReactElement {
  const { t } = useTranslation();
  const { account } = useSession();
  const [open, setOpen] = useState<"passphrase" | "signOut" | null>(null);
  const close = (): void => setOpen(null);
  return (
    <section className="stack" aria-label={t("settings.own")}>
      <header>
        <div>
          <h2>{account.name}</h2>
          <p className="soft">{t("accounts.own.about")}</p>
        </div>
        <div className="row end">
          <Button onPress={() => setOpen("signOut")}>{t("endSignIns.offer")}</Button>
          <Button variant="primary" onPress={() => setOpen("passphrase")}>
            {t("accounts.own.offer")}
          </Button>
        </div>
      </header>
      <div className="card padded">
        <Facts>
          <Fact label={t("signIn.user")}>{account.user}</Fact>
          <Fact label={t("people.person.number")}>{account.employeeId ?? "–"}</Fact>
          <Fact label={t("accounts.roles")}>
            <RoleNames roles={account.roles} />
          </Fact>
        </Facts>
      </div>
      {open === "passphrase" && <ChangePassphrase onClose={close} />}
      {open === "signOut" && <EndSignIns account={account} onDone={close} onClose={close} />}
    </section>
  );
}

function ChangePassphrase({ onClose }: { onClose: () => void }): ReactElement {
  const { t } = useTranslation();
  const { ask, leave } = useSession();
  const [current, setCurrent] = useState("");
  const [next, setNext] = useState("");
  const change = useMutation({
    mutationFn: () => ask({ type: "changePassphrase", current, new: next }),
    onSuccess: () => leave("passphrase"),
    onError: () => setCurrent(""),
  });
  return (
    <FormDialog
      title={t("accounts.own.title")}
      action={t("accounts.own.action")}
      progress={change}
      onSubmit={change.mutate}
      onClose={onClose}
    >
      <p>{t("accounts.own.consequence")}</p>
      <Field
        autoFocus
        label={t("accounts.own.current")}
        type="password"
        autoComplete="off"
        value={current}
        onChange={setCurrent}
      />
      <NewPassphrase label={t("accounts.newPassphrase")} value={next} onChange={setNext} />
    </FormDialog>
  );
}
