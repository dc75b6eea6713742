import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Employee, Exam, Mend, PersonFile, Training } from "@/backend";
import { Button } from "@/components/Button";
import { ListDialog } from "@/components/ListDialog";
import { Failure, Loading } from "@/components/States";
import type { Closing } from "@/records/ChangeDialog";
import { useRecordNames } from "@/records/people/useRecordNames";

import { ExamForm } from "./forms/ExamForm";
import { PersonForm } from "./forms/PersonForm";
import { TrainingForm } from "./forms/TrainingForm";
import { usePerson } from "./queries";

interface Props extends Closing {
  personId: string;
  mend: Mend;
}

/** Opens the form that fixes one of a person's findings. Someone not on file is added first. */
export function FixPerson({ personId, mend, ...closing }: Props): ReactElement {
  const query = usePerson(personId);
  // The form stays as it opened, whatever is read while it is filled in or saved.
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
  if (mend.form === "exam") return <FixExam {...closing} file={file} />;
  if (mend.form === "training")
    return <FixTraining {...closing} file={file} course={mend.course} />;
  return <PersonForm {...closing} from={file.employee} />;
}

/** A contractor's id is their employer and their number. */
function newcomer(id: string): Employee {
  const slash = id.lastIndexOf("/");
  return slash < 0 ? { id } : { employer: id.slice(0, slash), id: id.slice(slash + 1) };
}

function FixExam({ file, ...closing }: Closing & { file: PersonFile }): ReactElement {
  const names = useRecordNames();
  const [from, setFrom] = useState<Exam>({});
  const [latest] = file.exams;
  return (
    <ExamForm {...closing} key={from.id} person={file.employee} from={from}>
      {latest !== undefined && from.id === undefined && (
        <OnFile name={names.exam(latest)} onCorrect={() => setFrom(latest)} />
      )}
    </ExamForm>
  );
}

function FixTraining(props: Closing & { file: PersonFile; course: string }): ReactElement {
  const { file, course, ...closing } = props;
  const names = useRecordNames();
  const [from, setFrom] = useState<Training>({ course });
  const latest = file.trainings.find((training) => training.course === course);
  return (
    <TrainingForm {...closing} key={from.id} person={file.employee} from={from}>
      {latest !== undefined && from.id === undefined && (
        <OnFile name={names.training(latest)} onCorrect={() => setFrom(latest)} />
      )}
    </TrainingForm>
  );
}

/** Offers to correct the latest record, since it may be wrong rather than out of date. */
function OnFile({ name, onCorrect }: { name: string; onCorrect: () => void }): ReactElement {
  const { t } = useTranslation();
  return (
    <div className="row spread">
      <span className="soft">{t("people.onFile", { record: name })}</span>
      <Button variant="link" onPress={onCorrect}>
        {t("people.correctInstead")}
      </Button>
    </div>
  );
}
