import { useQueryClient } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { type ReactElement, useEffect } from "react";
import { useTranslation } from "react-i18next";

import { ListDialog } from "@/components/ListDialog";
import { ErrorNotice } from "@/components/Notice";
import { Failure, Loading } from "@/components/States";
import { AreasDialog } from "@/features/board/AreasDialog";
import { Analyses } from "@/features/fieldwork/Analyses";
import { AnalysisForm } from "@/features/fieldwork/AnalysisForm";
import { ChecklistForm } from "@/features/fieldwork/ChecklistForm";
import { GasTestForm } from "@/features/fieldwork/GasTestForm";
import { Isolations } from "@/features/fieldwork/Isolations";
import type { FixDialogProps } from "@/features/fix/FixProvider";
import { FixPerson } from "@/features/people/FixPerson";
import { PermitForm } from "@/features/permit/form/PermitForm";
import { ExtendDialog } from "@/features/permit/LifeDialogs";
import { ThingList } from "@/features/plant/ThingList";
import { answersField, named, usePlainKinds } from "@/records/described/kinds";
import { RecordForm } from "@/records/described/RecordForm";
import { listIn } from "@/records/described/values";
import { assetNamed } from "@/records/executions/finding";
import { usePermit } from "@/records/queries";

export function FixDialog(props: FixDialogProps): ReactElement {
  const { mend, finding, onSaved, onClose } = props;
  const personal = named(usePlainKinds("person"), mend.form) !== undefined;
  const thing = named(usePlainKinds("plant"), mend.form);
  const mutations = useQueryClient().getMutationCache();
  useEffect(
    () =>
      mutations.subscribe((event) => {
        if (event.type === "updated" && event.action.type === "success") onSaved();
      }),
    [mutations, onSaved],
  );

  if (mend.form === "employee" || personal) {
    return (
      <FixPerson
        personId={finding.subject}
        mend={mend}
        onClose={onClose}
        onSaved={() => {
          onSaved();
          onClose();
        }}
      />
    );
  }
  if (thing !== undefined) {
    return (
      <ListDialog title={thing.title} onClose={onClose}>
        <ThingList kind={thing} />
      </ListDialog>
    );
  }
  return mend.form === "area" ? <AreasDialog onClose={onClose} /> : <FixPermit {...props} />;
}

function FixPermit(props: FixDialogProps): ReactElement {
  const { mend, finding, permitId: id, onClose } = props;
  const { form } = mend;
  const kind = named(usePlainKinds("permit", "asset"), form);
  const { t } = useTranslation();
  const query = usePermit(id);
  const file = query.data;

  if (file === undefined) {
    return (
      <ListDialog key="loading" title={id} onClose={onClose}>
        {query.isError ? <Failure error={query.error} onRetry={query.refetch} /> : <Loading />}
      </ListDialog>
    );
  }
  if (kind !== undefined && answersField(kind) !== undefined) {
    return <ChecklistForm kind={kind} id={id} file={file} onClose={onClose} />;
  }
  if (kind !== undefined) {
    const { assetIds = [] } = file.permit;
    return (
      <RecordForm
        kind={kind}
        from={kind.of === "asset" ? { assetId: assetNamed(finding, assetIds) } : { permitId: id }}
        assets={assetIds.length > 0 ? assetIds : undefined}
        onFile={listIn(file.records, kind.plural)}
        onClose={onClose}
      />
    );
  }
  if (form === "gasTest") return <GasTestForm id={id} file={file} onClose={onClose} />;
  if (
    form === "riskAnalysis" &&
    file.analyses.length === 0 &&
    file.may.includes("riskAnalysis.save")
  ) {
    // Once an analysis is saved, the list below replaces this form and offers the approval.
    return (
      <AnalysisForm id={id} file={file} from={{}} onClose={onClose} onSaved={() => undefined} />
    );
  }
  if (form === "permit" && file.may.includes("workPermit.save")) {
    return <PermitForm from={file.permit} names={file.names} onClose={onClose} />;
  }
  if (form === "permit" && file.may.includes("workPermit.extend") && file.permit.extendTo) {
    return <ExtendDialog id={id} file={file} onClose={onClose} />;
  }
  return (
    <ListDialog title={id} onClose={onClose}>
      <ErrorNotice error={query.error} />
      {form === "riskAnalysis" && <Analyses id={id} file={file} />}
      {form === "isolation" && <Isolations id={id} file={file} />}
      {form === "permit" && (
        <p>
          {t("fix.locked")}{" "}
          <Link to="/permits/$permitId" params={{ permitId: id }}>
            {t("permit.open")}
          </Link>
        </p>
      )}
    </ListDialog>
  );
}
