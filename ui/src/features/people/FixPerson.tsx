import { type ReactElement, useState } from "react";

import type { Employee, Mend } from "@/backend";
import { ListDialog } from "@/components/ListDialog";
import { Failure, Loading } from "@/components/States";
import type { Closing } from "@/records/ChangeDialog";
import { named, usePlainKinds } from "@/records/described/kinds";
import { RecordForm } from "@/records/described/RecordForm";
import { listIn } from "@/records/described/values";

import { PersonForm } from "./PersonForm";
import { usePerson } from "./queries";
import { Whose } from "./Whose";

interface Props extends Closing {
  personId: string;
  mend: Mend;
}

/** Opens the form that fixes one of a person's findings. Someone not on file is added first. */
export function FixPerson({ personId, mend, ...closing }: Props): ReactElement {
  const kind = named(usePlainKinds("person"), mend.form);
  const query = usePerson(personId);
  // It stays the same form, whatever is read while it is filled in or saved.
  const [file, setFile] = useState(query.data);
  if (file === undefined && query.data !== undefined) setFile(query.data);

  if (file === undefined) {
    return (
      <ListDialog title={personId} onClose={closing.onClose}>
        {query.isError ? <Failure error={query.error} onRetry={query.refetch} /> : <Loading />}
      </ListDialog>
    );
  }
  if (file === null) return <PersonForm {...closing} suggested={newcomer(personId)} />;
  const live = query.data ?? file;
  if (kind === undefined) return <PersonForm {...closing} from={live.employee} />;
  const course = kind.fields.find(({ holds }) => holds === "course");
  const from = { employeeId: file.employee.id, ...(course && { [course.name]: mend.course }) };
  return (
    <RecordForm
      {...closing}
      kind={kind}
      from={from}
      onFile={listIn(file, kind.plural)}
      current={listIn(live, kind.plural)}
    >
      <Whose person={file.employee} />
    </RecordForm>
  );
}

/** A contractor's id is their employer and their number. */
function newcomer(id: string): Employee {
  const slash = id.lastIndexOf("/");
  return slash < 0 ? { id } : { employer: id.slice(0, slash), id: id.slice(slash + 1) };
}
