import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { RecordKind, Things } from "@/backend";
import { Button } from "@/components/Button";
import { Facts } from "@/components/Facts";
import { ListDialog } from "@/components/ListDialog";
import { Empty, Failure, Loading } from "@/components/States";
import { Status } from "@/components/Status";
import { Attachments } from "@/records/attachments/Attachments";
import { ChangeDialog, ReasonChange } from "@/records/ChangeDialog";
import { FieldFacts } from "@/records/described/FieldValue";
import { askedFields } from "@/records/described/kinds";
import { ThingForm } from "@/records/described/ThingForm";
import { plainChange, textOf, type Values } from "@/records/described/values";
import { useSession } from "@/session/SessionProvider";
import { useAnswer } from "@/session/useAnswer";

export function Confirmation({
  thing,
  names = {},
}: {
  thing: Values;
  names?: Things["names"];
}): ReactElement {
  const { t } = useTranslation();
  const by = textOf(thing.confirmedBy);
  return by === undefined ? (
    <Status tone="UNKNOWN" icon="clock">
      {t("plant.unconfirmed")}
    </Status>
  ) : (
    <Status tone="NORMAL" icon="check">
      {t("plant.confirmedBy", { name: names[by] ?? by })}
    </Status>
  );
}

interface Props {
  kind: RecordKind;
  tag: string;
  onClose: () => void;
}

/** One of the plant's things, with all that may be done to it. */
export function ThingDialog({ kind, tag, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const query = useAnswer({ type: "things", kind: kind.plural, tags: [tag] });
  const [step, setStep] = useState<"save" | "withdraw" | null>(null);
  // Held as it was shown, so that what is confirmed is what was read.
  const [confirming, setConfirming] = useState<Values | null>(null);
  const { rows: [thing] = [], names } = query.data ?? {};
  const may = (verb: string): boolean => mayChange.includes(`${kind.name}.${verb}`);
  const facts = (values: Values): ReactElement => (
    <Facts>
      <FieldFacts fields={askedFields(kind.fields)} values={values} names={names} />
    </Facts>
  );

  return (
    <ListDialog title={tag} onClose={onClose}>
      {query.isError && <Failure error={query.error} onRetry={query.refetch} />}
      {query.isPending && <Loading />}
      {query.isSuccess && thing === undefined && <Empty>{t("plant.notOnFile")}</Empty>}
      {thing !== undefined && (
        <>
          <div className="row spread">
            <span>{kind.confirmed && <Confirmation thing={thing} names={names} />}</span>
            <div className="row links">
              {may("save") && kind.edited && (
                <Button variant="link" onPress={() => setStep("save")}>
                  {t("records.correct")}
                </Button>
              )}
              {may("withdraw") && (
                <Button variant="link" onPress={() => setStep("withdraw")}>
                  {t("records.withdraw.offer")}
                </Button>
              )}
              {may("confirm") && thing.confirmedBy === undefined && (
                <Button onPress={() => setConfirming(thing)}>{t("plant.confirm.offer")}</Button>
              )}
            </div>
          </div>
          {facts(thing)}
          <Attachments
            of="plant"
            to={{ kind: kind.plural, owner: textOf(thing.id) ?? tag }}
            may={mayChange}
          />
        </>
      )}
      {step === "save" && <ThingForm kind={kind} now={thing} onClose={() => setStep(null)} />}
      {step === "withdraw" && (
        <ReasonChange
          draftKey={["withdraw", kind.name, tag]}
          variant="danger"
          title={t("records.withdraw.title", { record: tag })}
          action={t("records.withdraw.action")}
          consequence={kind.words.withdrawal ?? t("records.withdraw.consequence")}
          change={(reason) => plainChange(kind.name, "withdraw", { id: tag, reason })}
          onSaved={onClose}
          onClose={() => setStep(null)}
        />
      )}
      {confirming !== null && (
        <ChangeDialog
          title={t("plant.confirm.title", { tag })}
          action={t("plant.confirm.action")}
          change={() => plainChange(kind.name, "confirm", { id: tag, was: confirming })}
          onClose={() => setConfirming(null)}
        >
          <p>{t("plant.confirm.consequence")}</p>
          {facts(confirming)}
        </ChangeDialog>
      )}
    </ListDialog>
  );
}
