import type { ReactElement, Ref } from "react";
import {
  FieldError,
  Input,
  Label,
  Text,
  TextArea,
  TextField,
  type TextFieldProps,
} from "react-aria-components";
import { useTranslation } from "react-i18next";

interface Props extends Omit<TextFieldProps, "className" | "children" | "isRequired"> {
  label: string;
  hint?: string;
  multiline?: boolean;
  inputRef?: Ref<HTMLInputElement>;
}

/** A required text field. Its complaints are ours, since the browser's ignore the language. */
export function Field({ label, hint, multiline, inputRef, ...props }: Props): ReactElement {
  const { t } = useTranslation();
  return (
    <TextField {...props} className="field" isRequired>
      <Label>{label}</Label>
      {multiline === true ? (
        <TextArea rows={3} />
      ) : (
        <Input ref={inputRef} spellCheck={false} autoCapitalize="none" />
      )}
      {hint !== undefined && <Text slot="description">{hint}</Text>}
      <FieldError>
        {({ validationDetails, validationErrors }) =>
          validationDetails.valueMissing ? t("common.required") : validationErrors.join(" ")
        }
      </FieldError>
    </TextField>
  );
}
