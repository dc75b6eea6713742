import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Credentials, DemoView } from "@/backend";
import { Button } from "@/components/Button";
import { RoleNames } from "@/records/accounts/Roles";

interface Props {
  demo: DemoView;
  busy: boolean;
  onPick: (credentials: Credentials) => void;
}

export function DemoPeople({ demo, busy, onPick }: Props): ReactElement {
  const { t } = useTranslation();
  const { people, passphrase } = demo;

  return (
    <section className="demo-people">
      <h2 className="eyebrow">{t("signIn.demoPeople")}</h2>
      <ul className="columns">
        {people.map(({ user, name, roles }) => (
          <li key={user}>
            <Button variant="choice" isPending={busy} onPress={() => onPick({ user, passphrase })}>
              <span>
                <strong>{name}</strong> <span className="soft small">{user}</span>
              </span>
              <span className="soft small">
                <RoleNames roles={roles} />
              </span>
            </Button>
          </li>
        ))}
      </ul>
      <p className="soft small">{t("signIn.demoPassphrase", { passphrase })}</p>
    </section>
  );
}
