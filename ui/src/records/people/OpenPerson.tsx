import {
  type ComponentType,
  createContext,
  type ReactElement,
  type ReactNode,
  use,
  useState,
} from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { useSession } from "@/session/SessionProvider";

const OpenContext = createContext<((id: string) => void) | null>(null);

interface Props {
  dialog: ComponentType<{ id: string; onClose: () => void }>;
  children: ReactNode;
}

/** Opens a person over the screen, so that a form beneath keeps what was typed. */
export function OpenPersonProvider({ dialog: Dialog, children }: Props): ReactElement {
  const [id, setId] = useState<string | null>(null);
  return (
    <OpenContext value={setId}>
      {children}
      {id !== null && <Dialog id={id} onClose={() => setId(null)} />}
    </OpenContext>
  );
}

export function OpenPerson({ id }: { id: string }): ReactElement | null {
  const { t } = useTranslation();
  const { mayRead } = useSession();
  const open = use(OpenContext);
  if (open === null || !mayRead) return null;
  return (
    <Button variant="link" onPress={() => open(id)}>
      {t("fix.record")}
    </Button>
  );
}
