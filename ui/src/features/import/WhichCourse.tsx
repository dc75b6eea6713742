import type { ReactElement } from "react";
import { useTranslation } from "react-i18next";

import type { Choice, ImportCourse } from "@/backend";
import { FormDialog } from "@/components/FormDialog";
import { Select } from "@/components/Select";
import { including } from "@/records/described/kinds";
import { useDraft } from "@/session/useDraft";

interface Props {
  course: ImportCourse;
  known: Choice[];
  /** The course for each spelling that was changed. An empty one undoes an earlier correction. */
  onChoose: (courses: Record<string, string>) => void;
  onClose: () => void;
}

export function WhichCourse({ course, known, onChoose, onClose }: Props): ReactElement {
  const { t } = useTranslation();
  const draft = useDraft(["import", "which", course.course], { chosen: new Map<string, string>() });
  const { chosen } = draft.value;
  const options = [
    ...including(known, course.course),
    { value: "", label: t("imports.which.asWritten") },
  ];
  return (
    <FormDialog
      draft={draft}
      title={t("imports.which.title")}
      action={t("imports.which.action")}
      onSubmit={() => {
        draft.forget();
        if (chosen.size > 0) onChoose(Object.fromEntries(chosen));
        onClose();
      }}
      onClose={onClose}
    >
      <p>{t("imports.which.about")}</p>
      {course.written.map((written) => (
        <Select
          key={written}
          label={t("common.quoted", { text: written })}
          value={chosen.get(written) ?? course.course}
          options={options}
          onChange={(value) => draft.edit({ chosen: new Map(chosen).set(written, value) })}
        />
      ))}
    </FormDialog>
  );
}
