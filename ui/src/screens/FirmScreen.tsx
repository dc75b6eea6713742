import "@/features/people/people.css";

import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { PersonBrief, RecordKind } from "@/backend";
import { Button } from "@/components/Button";
import { Section } from "@/components/Section";
import { Failure, Loading } from "@/components/States";
import { TextFilter } from "@/components/TextFilter";
import { ClearedFor } from "@/features/people/ClearedFor";
import { PersonForm } from "@/features/people/PersonForm";
import { useMatrix } from "@/features/people/queries";
import { Submissions } from "@/features/people/Submissions";
import { ChangeDialog } from "@/records/ChangeDialog";
import { inSentence, usePlainKinds } from "@/records/described/kinds";
import { RecordForm } from "@/records/described/RecordForm";
import { useInbox } from "@/records/inbox/InboxProvider";
import { useSession } from "@/session/SessionProvider";

/** A contractor's own people, and what it has sent of them. */
export function FirmScreen(): ReactElement {
  const { t } = useTranslation();
  const { mayChange } = useSession();
  const firm = useInbox().query.data?.firm;
  const kinds = usePlainKinds("person").filter(({ name }) => mayChange.includes(`${name}.save`));
  const [search, setSearch] = useState<string>();
  const matrix = useMatrix(search ?? "", false);
  const [adding, setAdding] = useState(false);
  // With no kind, the person has left.
  const [open, setOpen] = useState<{ person: PersonBrief; kind?: RecordKind } | null>(null);
  const onClose = (): void => setOpen(null);

  return (
    <div className="pane scrolling firm">
      <header className="row spread">
        <h1>{firm ?? t("people.title")}</h1>
        <Button onPress={() => setAdding(true)}>{t("people.person.add")}</Button>
      </header>
      <Section title={t("people.title")}>
        <TextFilter label={t("people.search")} value={search} onChange={setSearch} />
        {matrix.error !== null && <Failure error={matrix.error} onRetry={matrix.retry} />}
        {matrix.loading && <Loading />}
        <ul className="divided">
          {matrix.items.map(({ person, cleared }) => (
            <li key={person.id}>
              <div role="group" aria-label={person.name ?? person.id}>
                <strong>{person.name}</strong> <span className="soft">{person.id}</span>
                <div className="small">
                  <span className="soft">{t("people.cleared.title")}:</span>{" "}
                  <ClearedFor work={matrix.work} cleared={cleared} />
                </div>
                <div className="row links">
                  {kinds.map((kind) => (
                    <Button
                      key={kind.name}
                      variant="link"
                      onPress={() => setOpen({ person, kind })}
                    >
                      {t("records.offer", { what: inSentence(kind.label) })}
                    </Button>
                  ))}
                  <Button variant="link" onPress={() => setOpen({ person })}>
                    {t("own.left.offer")}
                  </Button>
                </div>
              </div>
            </li>
          ))}
        </ul>
        {matrix.more && <Button onPress={() => void matrix.onEnd?.()}>{t("inbox.more")}</Button>}
      </Section>
      <Section title={t("own.sent.own")}>
        <Submissions />
      </Section>
      {adding && (
        <PersonForm suggested={{ employer: firm ?? undefined }} onClose={() => setAdding(false)} />
      )}
      {open?.kind !== undefined && (
        <RecordForm kind={open.kind} from={{ employeeId: open.person.id }} onClose={onClose}>
          <strong>{open.person.name}</strong>
        </RecordForm>
      )}
      {open !== null && open.kind === undefined && (
        <ChangeDialog
          variant="danger"
          title={open.person.name ?? open.person.id}
          action={t("own.left.action")}
          change={() => ({
            type: "employee.save",
            employee: {
              id: open.person.id,
              name: open.person.name ?? undefined,
              status: "TERMINATED",
            },
            new: false,
          })}
          onClose={onClose}
        >
          <p>{t("own.left.consequence")}</p>
        </ChangeDialog>
      )}
    </div>
  );
}
