import { type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { ActionsHeader } from "@/components/ActionsHeader";
import { Button } from "@/components/Button";
import { Paged } from "@/components/Paged";
import { Section } from "@/components/Section";
import { ReasonChange } from "@/records/ChangeDialog";
import { useSession } from "@/session/SessionProvider";

interface Props<Item> {
  kind: "exam" | "training";
  items: Item[];
  columns: { label: string; cell: (item: Item) => ReactNode }[];
  nameOf: (item: Item) => string;
  /** With no item, for a new record. */
  form: (item: Item | undefined, onClose: () => void) => ReactNode;
}

/** A person's exams or certificates, with the ways to add, correct and withdraw one. */
export function RecordSection<Item extends { id?: string }>(props: Props<Item>): ReactElement {
  const { kind, items, columns, nameOf, form } = props;
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const [editing, setEditing] = useState<{ item?: Item } | null>(null);
  const [withdrawing, setWithdrawing] = useState<Item | null>(null);
  const maySave = mayChange.includes(`${kind}.save`);
  const add = maySave && <Button onPress={() => setEditing({})}>{t(`fix.${kind}`)}</Button>;

  const row = (item: Item, index: number): ReactElement => (
    <tr key={item.id ?? index}>
      {columns.map(({ label, cell }) => (
        <td key={label}>{cell(item)}</td>
      ))}
      <td>
        <div className="row links end">
          {maySave && (
            <Button variant="link" onPress={() => setEditing({ item })}>
              {t("people.correct")}
            </Button>
          )}
          {mayChange.includes(`${kind}.withdraw`) && (
            <Button variant="link" onPress={() => setWithdrawing(item)}>
              {t("people.withdraw.offer")}
            </Button>
          )}
        </div>
      </td>
    </tr>
  );

  return (
    <Section title={t(`people.${kind}.section`)} action={add}>
      {items.length === 0 ? (
        <p className="soft">{t(`people.${kind}.none`)}</p>
      ) : (
        <Paged items={items} size={20}>
          {(page) => (
            <table className="table">
              <thead>
                <tr>
                  {columns.map(({ label }) => (
                    <th key={label} scope="col">
                      {label}
                    </th>
                  ))}
                  <ActionsHeader />
                </tr>
              </thead>
              <tbody>{page.map(row)}</tbody>
            </table>
          )}
        </Paged>
      )}
      {editing !== null && form(editing.item, () => setEditing(null))}
      {withdrawing !== null && (
        <ReasonChange
          variant="danger"
          title={t("people.withdraw.title", { record: nameOf(withdrawing) })}
          action={t("people.withdraw.action")}
          consequence={t(`people.${kind}.withdrawal`)}
          change={(reason) => ({ type: `${kind}.withdraw`, id: withdrawing.id ?? "", reason })}
          onClose={() => setWithdrawing(null)}
        />
      )}
    </Section>
  );
}
