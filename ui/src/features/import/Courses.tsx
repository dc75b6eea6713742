import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Attestation, ImportCourse } from "@/backend";
import { ActionsHeader } from "@/components/ActionsHeader";
import { Button } from "@/components/Button";
import { Paged } from "@/components/Paged";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { useRecordNames } from "@/records/people/useRecordNames";
import { useFormat } from "@/time/useFormat";

import { AttestDialog, lacksOf } from "./AttestDialog";
import type { Adjusting } from "./Mapping";
import { attesting, renaming } from "./options";
import { WhichCourse } from "./WhichCourse";

export function Courses({ report, options, onChange }: Adjusting): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  const names = useRecordNames();
  const [open, setOpen] = useState<{ dialog: "attest" | "which"; of: ImportCourse } | null>(null);
  if (report.courses.length === 0) return null;
  const close = (): void => setOpen(null);

  const row = (course: ImportCourse): ReactElement => (
    <tr key={course.course}>
      <th scope="row">
        <strong>{names.course(course.course)}</strong>
        {!course.known && <div className="soft small">{t("imports.courses.unasked")}</div>}
      </th>
      <td>{course.written.join("; ")}</td>
      <td>{format.number(course.rows)}</td>
      <td>
        <Lacks course={course} word={options.attest?.[course.course]} />
      </td>
      <td>
        <div className="row links end">
          {course.lacks.length > 0 && (
            <Button variant="link" onPress={() => setOpen({ dialog: "attest", of: course })}>
              {t("imports.attest.offer")}
            </Button>
          )}
          <Button variant="link" onPress={() => setOpen({ dialog: "which", of: course })}>
            {t("imports.which.offer")}
          </Button>
        </div>
      </td>
    </tr>
  );

  return (
    <Section title={t("imports.courses.title")}>
      <Paged items={report.courses} size={20}>
        {(page) => (
          <table className="table">
            <thead>
              <tr>
                {(["course", "written", "rows", "lacks"] as const).map((column) => (
                  <th key={column} scope="col">
                    {t(`imports.courses.${column}`)}
                  </th>
                ))}
                <ActionsHeader />
              </tr>
            </thead>
            <tbody>{page.map(row)}</tbody>
          </table>
        )}
      </Paged>
      {open?.dialog === "attest" && (
        <AttestDialog
          course={open.of}
          from={options.attest?.[open.of.course]}
          onAttest={(word) => onChange(attesting(options, open.of.course, word))}
          onClose={close}
        />
      )}
      {open?.dialog === "which" && (
        <WhichCourse
          course={open.of}
          known={report.knownCourses}
          onChoose={(courses) => onChange(renaming(options, courses))}
          onClose={close}
        />
      )}
    </Section>
  );
}

function Lacks({ course, word = {} }: { course: ImportCourse; word?: Attestation }): ReactElement {
  const { t } = useTranslation();
  const format = useFormat();
  const { hours, kind, delivery, months } = word;
  const lacking = lacksOf(course).filter((fact) => word[fact] === undefined);
  // A missing kind alone is harmless: the rule then asks for the longer hours, which most have.
  const matters = course.known && lacking.some((fact) => fact !== "kind");
  const attested = [
    months === undefined ? "" : t("imports.attest.monthsBefore", { months }),
    hours === undefined ? "" : `${format.number(hours)} h`,
    kind === undefined ? "" : t(`people.kind.${kind}`),
    delivery === undefined ? "" : t(`people.delivery.${delivery}`),
  ].filter(Boolean);
  return (
    <>
      {course.lacks.length === 0 && "–"}
      {lacking.length > 0 && (
        <Status tone={matters ? "UNKNOWN" : "NORMAL"}>
          {lacking.map((fact) => t(`imports.fact.${fact}`)).join(", ")}
        </Status>
      )}
      {attested.length > 0 && <p>{t("imports.attest.given", { facts: attested.join(", ") })}</p>}
    </>
  );
}
