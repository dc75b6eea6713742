import "./described.css";

import { type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Field, PermitFile, RecordKind } from "@/backend";
import { Button } from "@/components/Button";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { type Column, Table } from "@/components/Table";

import { AttachmentsLink } from "../attachments/Attachments";
import { ReasonChange } from "../ChangeDialog";
import { NoRecords } from "../Unreadable";
import { FieldValue } from "./FieldValue";
import { askedFields, inSentence, ownerField } from "./kinds";
import { RecordForm } from "./RecordForm";
import { useRecordName } from "./useRecordName";
import { itemsOf, plainChange, textOf, type Values } from "./values";

interface Props {
  kind: RecordKind;
  /** Undefined if they could not be read. */
  records: Values[] | undefined;
  /** The changes that this person may make. */
  may: string[];
  /** The person or the permit whose records they are. */
  owner?: string;
  /** The equipment whose records they are. */
  assets?: string[];
  names?: PermitFile["names"];
  /** Heads the form. */
  whose?: ReactNode;
}

/** Records of a plain kind, with the ways to add, correct and withdraw one. */
export function RecordList(props: Props): ReactElement {
  const { kind, records, may, owner, assets, names, whose } = props;
  const { t } = useTranslation();
  const nameOf = useRecordName(kind);
  const [editing, setEditing] = useState<Values | null>(null);
  const [withdrawing, setWithdrawing] = useState<Values | null>(null);
  const maySave = may.includes(`${kind.name}.save`);
  const without = assets?.filter((id) => !records?.some(({ assetId }) => assetId === id)) ?? [];

  const columns = askedFields(kind.fields, [ownerField(kind)]).map((field): Column<Values> => [
    field.label,
    (record) => <Cell kind={kind} field={field} record={record} names={names} />,
  ]);
  if (kind.of === "asset") {
    columns.unshift([
      t("records.equipment.tag"),
      ({ assetId }) => <strong>{textOf(assetId)}</strong>,
    ]);
  }
  const actions = (record: Values): ReactNode => (
    <>
      {kind.of === "person" && owner !== undefined && (
        <AttachmentsLink
          of="person"
          to={{ kind: kind.plural, owner, record: textOf(record.id) }}
          may={may}
          title={nameOf(record)}
        />
      )}
      {maySave && kind.edited && (
        <Button variant="link" onPress={() => setEditing(record)}>
          {t("records.correct")}
        </Button>
      )}
      {may.includes(`${kind.name}.withdraw`) && (
        <Button variant="link" onPress={() => setWithdrawing(record)}>
          {t("records.withdraw.offer")}
        </Button>
      )}
    </>
  );
  const add = maySave && assets?.length !== 0 && (
    <Button
      variant={kind.of === "permit" || assets !== undefined ? "link" : "plain"}
      onPress={() => setEditing({ [ownerField(kind)]: owner })}
    >
      {t("records.offer", { what: inSentence(kind.label) })}
    </Button>
  );

  return (
    <Section title={kind.title} action={add}>
      {records === undefined || records.length === 0 ? (
        <NoRecords doubtful={records === undefined}>
          {assets?.length === 0
            ? t("records.equipment.unlisted")
            : (kind.words.none ?? t("records.none"))}
        </NoRecords>
      ) : (
        <>
          <Table
            className="record-list"
            pageSize={20}
            items={records}
            columns={columns}
            actions={actions}
          />
          {without.length > 0 && (
            <p className="soft">{t("records.equipment.without", { tags: without.join(", ") })}</p>
          )}
          {kind.of !== "person" && <p className="soft small">{t("records.asRecorded")}</p>}
        </>
      )}
      {editing !== null && (
        <RecordForm
          kind={kind}
          from={editing}
          current={records}
          names={names}
          assets={assets}
          onClose={() => setEditing(null)}
        >
          {whose}
        </RecordForm>
      )}
      {withdrawing !== null && (
        <ReasonChange
          draftKey={["withdraw", kind.name, textOf(withdrawing.id)]}
          variant="danger"
          title={t("records.withdraw.title", {
            record: [textOf(withdrawing.assetId), nameOf(withdrawing)].filter(Boolean).join(" · "),
          })}
          action={t("records.withdraw.action")}
          consequence={kind.words.withdrawal ?? t("records.withdraw.consequence")}
          change={(reason) => plainChange(kind.name, "withdraw", { id: withdrawing.id, reason })}
          onClose={() => setWithdrawing(null)}
        />
      )}
    </Section>
  );
}

type CellProps = Pick<Props, "kind" | "names"> & { field: Field; record: Values };

function Cell({ kind, field, record, names }: CellProps): ReactElement {
  const { t } = useTranslation();
  const value = record[field.name];
  // It stands for a spreadsheet's row that could not be read.
  if (field.name === kind.dated && value === undefined) {
    return <Status tone="UNKNOWN">{t("records.unread")}</Status>;
  }
  return (
    <>
      <FieldValue field={field} value={value} names={names} />
      {itemsOf(record.attested).includes(field.name) && (
        <div className="soft small">{t("records.attestedBy", { name: record.attestedBy })}</div>
      )}
    </>
  );
}
