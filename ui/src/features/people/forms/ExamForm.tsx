import "../people.css";

import { type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Employee, Exam } from "@/backend";
import { DayField } from "@/components/DayField";
import { Radios } from "@/components/Radios";
import { ChangeDialog, type Closing } from "@/records/ChangeDialog";

import { Whose } from "./Whose";
import { WorkFields } from "./WorkFields";

const RESULTS = ["FIT", "UNFIT"] as const;

interface Props extends Closing {
  person: Employee;
  /** With an id, the form corrects that record. Without one, it adds a record. */
  from: Exam;
  children?: ReactNode;
}

/** No field that could clear someone for work is prefilled. */
export function ExamForm({ person, from, children, ...closing }: Props): ReactElement {
  const { t } = useTranslation();
  const [exam, setExam] = useState(from);
  const edit = (fields: Exam): void => setExam({ ...exam, ...fields });
  const fit = exam.result === "FIT";
  return (
    <ChangeDialog
      {...closing}
      title={t(from.id === undefined ? "people.exam.new" : "people.exam.edit")}
      action={t("people.exam.save")}
      change={() => ({
        type: "exam.save",
        exam: { ...exam, employeeId: person.id, fitFor: fit ? exam.fitFor : [] },
      })}
    >
      <Whose person={person} />
      {children}
      <div className="columns">
        <DayField
          isRequired
          autoFocus
          label={t("people.exam.date")}
          value={exam.date}
          onChange={(date) => edit({ date })}
        />
        <DayField
          label={t("people.expiryIfStated")}
          value={exam.validUntil}
          onChange={(validUntil) => edit({ validUntil })}
        />
      </div>
      <div className="side-by-side">
        <Radios
          label={t("people.exam.result")}
          options={RESULTS.map((value) => ({ value, label: t(`people.result.${value}`) }))}
          value={exam.result}
          onChange={(result) => edit({ result })}
        />
      </div>
      {fit && (
        <WorkFields
          label={t("people.exam.fitFor")}
          asked={["HEIGHT", "CONFINED_SPACE"]}
          value={exam.fitFor}
          onChange={(fitFor) => edit({ fitFor })}
        />
      )}
      {from.id !== undefined && <p className="soft small">{t("people.keepsEarlier")}</p>}
    </ChangeDialog>
  );
}
