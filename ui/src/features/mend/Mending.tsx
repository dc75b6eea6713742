import { Link } from "@tanstack/react-router";
import { type ReactElement, type ReactNode, createContext, use, useState } from "react";
import { useTranslation } from "react-i18next";

import type { FindingView, Mend } from "@/backend";
import { Button } from "@/components/Button";
import { useSession } from "@/session/SessionProvider";

import { MendDialog } from "./MendDialog";

/** What each form saves with. A person who may do none of it is not sent there. */
const NEEDS: Record<Exclude<Mend["form"], "board">, string[]> = {
  permit: ["workPermit.save"],
  riskAnalysis: ["riskAnalysis.save", "riskAnalysis.approve"],
  gasTest: ["gasTest.record"],
  isolation: ["isolation.save"],
  area: ["area.setAlarm", "area.save"],
  employee: ["employee.save"],
  exam: ["exam.save"],
  training: ["training.save"],
};

interface Mender {
  open: (mend: Mend, subject: string) => void;
  /** A record has been saved since these findings were made. */
  mended: boolean;
}

const MendContext = createContext<Mender | null>(null);

/** Only a live execution is inside one: nothing is mended from a replay. */
export function Mending({
  permitId,
  children,
}: {
  permitId: string;
  children: ReactNode;
}): ReactElement {
  const [open, setOpen] = useState<{ mend: Mend; subject: string } | null>(null);
  const [mended, setMended] = useState(false);
  return (
    <MendContext value={{ mended, open: (mend, subject) => setOpen({ mend, subject }) }}>
      {children}
      {open !== null && (
        <MendDialog
          {...open}
          permitId={permitId}
          onSaved={() => setMended(true)}
          onClose={() => setOpen(null)}
        />
      )}
    </MendContext>
  );
}

export function useMended(): boolean {
  return use(MendContext)?.mended ?? false;
}

export function MendButton({ finding }: { finding: FindingView }): ReactElement | null {
  const mender = use(MendContext);
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const { mend, subject } = finding;
  if (mender === null || mend === null) return null;
  if (mend.form === "board") {
    return (
      <div className="mend">
        <Link className="link" to="/board">
          {t("fieldwork.mend.board")}
        </Link>
      </div>
    );
  }
  if (!NEEDS[mend.form].some((change) => mayChange.includes(change))) return null;
  return (
    <div className="mend">
      <Button variant="link" onPress={() => mender.open(mend, subject)}>
        {t(`fieldwork.mend.${mend.form}`)}
      </Button>
    </div>
  );
}
