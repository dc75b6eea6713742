import { type ReactElement, useState, useSyncExternalStore } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Notice } from "@/components/Notice";
import { idOf } from "@/session/drafts";
import { useSession } from "@/session/SessionProvider";

/** Leads back to what was being typed when the last sign-in ended. */
export function KeptDrafts(): ReactElement | null {
  const { t } = useTranslation();
  const { drafts } = useSession();
  const [found, setFound] = useState(() => drafts.list());
  useSyncExternalStore(drafts.subscribe, drafts.count);
  const left = found.filter(({ key }) => drafts.get(key) !== undefined);
  // One that is saved leaves for good, so that its form's next draft does not bring it back.
  if (left.length < found.length) setFound(left);
  if (left.length === 0) return null;
  const hide = (
    <Button variant="link" onPress={() => setFound([])}>
      {t("drafts.hide")}
    </Button>
  );
  return (
    <Notice tone="NORMAL" role="status" action={hide}>
      <div className="row links">
        {t("drafts.waiting")}
        {left.map(({ key, title, place }) => (
          <a key={idOf(key)} className="link" href={place}>
            {title}
          </a>
        ))}
      </div>
    </Notice>
  );
}
