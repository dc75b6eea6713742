import type { ReactElement, ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { PermitFile } from "@/backend";
import { Fact, Facts } from "@/components/Facts";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { FieldFacts } from "@/records/described/FieldValue";
import { labelOf, useFields, useRoles, useWorks } from "@/records/described/kinds";
import { Supplement } from "@/records/described/Supplement";
import { byPerson, LISTS, ownFields } from "@/records/permits/draft";
import { Unreadable } from "@/records/Unreadable";
import { useFormat } from "@/time/useFormat";

export function PermitRecord({ file }: { file: PermitFile }): ReactElement {
  const { t } = useTranslation();
  return (
    <Section
      title={t("execution.permit.permit")}
      action={
        <Supplement savedBy="workPermit.save" record={file.permit} permitId={file.permit.id} />
      }
    >
      <RecordedPermit permit={file.permit} names={file.names} />
    </Section>
  );
}

export function RecordedPermit({
  permit,
  names,
}: Pick<PermitFile, "permit" | "names">): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const [works, known, fields] = [useWorks(), useRoles(), useFields("workPermit")];
  const own = [...ownFields(fields), ...fields.filter(({ atHandBack }) => atHandBack)];
  const { work = [], crew = [], startsAt, endsAt, handedBackAt, complete } = permit;
  const named = (id: string | undefined): ReactNode =>
    id === undefined || id === "" ? <Unreadable /> : (names[id] ?? id);
  return (
    <Facts>
      {permit.description !== undefined && (
        <Fact label={t("execution.permit.description")}>{permit.description}</Fact>
      )}
      <Fact label={t("execution.permit.work")}>
        {work.map((kind) => labelOf(works, kind)).join(", ") || <Unreadable />}
      </Fact>
      <Fact label={t("execution.permit.area")}>{named(permit.areaId)}</Fact>
      <Fact label={t("execution.permit.period")}>
        {startsAt && endsAt ? format.period(startsAt, endsAt) : <Unreadable />}
      </Fact>
      <Fact label={t("execution.permit.requestedBy")}>{named(permit.requestedBy)}</Fact>
      <Fact label={t("execution.permit.crew")}>
        {crew.length === 0 && <Unreadable />}
        {byPerson(crew).map(([id, roles]) => (
          <p key={id}>
            {named(id)}{" "}
            <span className="soft">
              {roles.map((role) => labelOf(known, role)).join(", ") || <Unreadable />}
            </span>
          </p>
        ))}
      </Fact>
      {LISTS.map((list) => (
        <Fact key={list} label={t(`permit.lists.${list}`)}>
          {(permit[list] ?? []).join(", ") || (
            <span className="soft">
              {t(permit[list] === undefined ? "execution.permit.noneRead" : "permit.none")}
            </span>
          )}
        </Fact>
      ))}
      <FieldFacts fields={own} values={permit} names={names} />
      {permit.onPaper !== undefined && (
        <Fact label={t("permit.recordPaper.form")}>{permit.onPaper}</Fact>
      )}
      {handedBackAt !== undefined && (
        <Fact label={t("permit.status.HANDED_BACK")}>{format.dateTime(handedBackAt)}</Fact>
      )}
      {complete !== undefined && (
        <Fact label={t("permit.state.label")}>
          <Status tone={complete ? "NORMAL" : "CONFLICT"}>
            {t(complete ? "permit.state.complete" : "permit.state.incomplete")}
          </Status>
        </Fact>
      )}
    </Facts>
  );
}
