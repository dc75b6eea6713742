import { type ReactElement, type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Employee, Training } from "@/backend";
import { DayField } from "@/components/DayField";
import { Field } from "@/components/Field";
import { Select } from "@/components/Select";
import { useLanguage } from "@/i18n";
import { ChangeDialog, type Closing } from "@/records/ChangeDialog";
import { DeliveryField, HoursField, KindField, typedHours } from "@/records/people/CourseFacts";
import { parseReading } from "@/records/permits/readings";

import { Whose } from "./Whose";

const COURSES = ["NR-35", "NR-33", "NR-33-SUPERVISOR", "NR-10", "FIRE"] as const;

type Choice = (typeof COURSES)[number] | "other" | "";

interface Props extends Closing {
  person: Employee;
  /** With an id, the form corrects that record. Without one, it adds a record. */
  from: Training;
  children?: ReactNode;
}

export function TrainingForm({ person, from, children, ...closing }: Props): ReactElement {
  const { t } = useTranslation();
  const language = useLanguage();
  const [training, setTraining] = useState(from);
  const [hours, setHours] = useState(typedHours(from.hours, language));
  const edit = (fields: Training): void => setTraining({ ...training, ...fields });
  return (
    <ChangeDialog
      {...closing}
      title={t(from.id === undefined ? "people.training.new" : "people.training.edit")}
      action={t("people.training.save")}
      change={() => ({
        type: "training.save",
        training: { ...training, employeeId: person.id, hours: parseReading(hours, language) },
      })}
    >
      <Whose person={person} />
      {children}
      <CourseField value={training.course} onChange={(course) => edit({ course })} />
      <div className="columns">
        <DayField
          isRequired
          autoFocus={from.course !== undefined}
          label={t("people.training.completedOn")}
          value={training.completedOn}
          onChange={(completedOn) => edit({ completedOn })}
        />
        <DayField
          label={t("people.expiryIfStated")}
          value={training.validUntil}
          onChange={(validUntil) => edit({ validUntil })}
        />
      </div>
      <div className="thirds">
        <HoursField value={hours} onChange={setHours} />
        <KindField value={training.kind} onChange={(kind) => edit({ kind })} />
        <DeliveryField value={training.delivery} onChange={(delivery) => edit({ delivery })} />
      </div>
      <p className="soft small">
        {t("people.training.hint")} {from.id !== undefined && t("people.keepsEarlier")}
      </p>
    </ChangeDialog>
  );
}

interface CourseProps {
  value: string | undefined;
  onChange: (course: string | undefined) => void;
}

function CourseField({ value, onChange }: CourseProps): ReactElement {
  const { t } = useTranslation();
  const [choice, setChoice] = useState<Choice>(
    value === undefined ? "" : (COURSES.find((course) => course === value) ?? "other"),
  );
  return (
    <>
      <Select<Choice>
        label={t("people.training.course")}
        value={choice}
        options={[
          { value: "", label: t("permit.choose") },
          ...COURSES.map((course) => ({ value: course, label: t(`people.course.${course}`) })),
          { value: "other", label: t("people.course.other") },
        ]}
        onChange={(picked) => {
          setChoice(picked);
          onChange(picked === "" || picked === "other" ? undefined : picked);
        }}
      />
      {choice === "other" && (
        <Field label={t("people.training.courseName")} value={value ?? ""} onChange={onChange} />
      )}
    </>
  );
}
