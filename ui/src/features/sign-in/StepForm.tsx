import { type ReactElement, type ReactNode, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "@/components/Button";
import { Form } from "@/components/Form";
import { ErrorNotice } from "@/components/Notice";

export interface Way {
  onSubmit: () => void;
  onBack: () => void;
}

interface Props extends Way {
  title: string;
  action: string;
  variant?: "primary" | "danger";
  /** The state of the form's request, if it makes one. */
  progress?: { isPending: boolean; error: Error | null };
  children: ReactNode;
}

/** One step of setting up, joining, recovering or restoring. */
export function StepForm(props: Props): ReactElement {
  const { title, action, variant = "primary", progress, onSubmit, onBack } = props;
  const { t } = useTranslation();
  const busy = progress?.isPending ?? false;

  // The focus was lost when the previous step was removed, so this one takes it.
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (document.activeElement === document.body) box.current?.focus();
  }, []);

  return (
    <div ref={box} tabIndex={-1} role="group" aria-label={title}>
      <Form className="stack" blocked={busy} onSubmit={onSubmit}>
        <h1>{title}</h1>
        {props.children}
        <ErrorNotice error={progress?.error ?? null} />
        <div className="row end">
          <Button isDisabled={busy} onPress={onBack}>
            {t("common.back")}
          </Button>
          <Button type="submit" variant={variant} isPending={busy}>
            {action}
          </Button>
        </div>
      </Form>
    </div>
  );
}
