import { type ReactElement, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Attestation, ImportCourse } from "@/backend";
import { Button } from "@/components/Button";
import { Section } from "@/components/Section";
import { Status } from "@/components/Status";
import { type Column, Table } from "@/components/Table";
import { labelOf, named, useFields } from "@/records/described/kinds";
import { useFormat } from "@/time/useFormat";

import { AttestDialog, lacksOf } from "./AttestDialog";
import type { Adjusting } from "./Mapping";
import { attesting, renaming } from "./options";
import { WhichCourse } from "./WhichCourse";

export function Courses({ report, options, onChange }: Adjusting): ReactElement | null {
  const { t } = useTranslation();
  const format = useFormat();
  const known = useFields("training").find(({ holds }) => holds === "course")?.choices ?? [];
  const [open, setOpen] = useState<{ dialog: "attest" | "which"; of: ImportCourse } | null>(null);
  if (report.courses.length === 0) return null;
  const close = (): void => setOpen(null);

  const columns: Column<ImportCourse>[] = [
    [
      t("imports.courses.course"),
      (course) => (
        <>
          <strong>{labelOf(known, course.course)}</strong>
          {!course.known && <div className="soft small">{t("imports.courses.unasked")}</div>}
        </>
      ),
    ],
    [t("imports.courses.written"), ({ written }) => written.join("; ")],
    [t("imports.courses.rows"), ({ rows }) => format.number(rows)],
    [
      t("imports.courses.lacks"),
      (course) => <Lacks course={course} word={options.attest?.[course.course]} />,
    ],
  ];
  const actions = (course: ImportCourse): ReactElement => (
    <>
      {course.lacks.length > 0 && (
        <Button variant="link" onPress={() => setOpen({ dialog: "attest", of: course })}>
          {t("imports.attest.offer")}
        </Button>
      )}
      <Button variant="link" onPress={() => setOpen({ dialog: "which", of: course })}>
        {t("imports.which.offer")}
      </Button>
    </>
  );

  return (
    <Section title={t("imports.courses.title")}>
      <Table
        className="import-courses"
        pageSize={20}
        items={report.courses}
        columns={columns}
        actions={actions}
      />
      {open?.dialog === "attest" && (
        <AttestDialog
          course={open.of}
          label={labelOf(known, open.of.course)}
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
  const fields = useFields("training");
  const { hours, months } = word;
  const lacking = lacksOf(course).filter((fact) => word[fact] === undefined);
  // A missing kind alone is harmless: the rule then asks for the longer hours, which most have.
  const matters = course.known && lacking.some((fact) => fact !== "kind");
  const attested = [
    months === undefined ? "" : t("imports.attest.monthsBefore", { months }),
    hours === undefined ? "" : `${format.number(hours)} h`,
    ...(["kind", "delivery"] as const).map((fact) =>
      labelOf(named(fields, fact)?.choices ?? [], word[fact] ?? ""),
    ),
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
