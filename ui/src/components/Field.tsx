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

import { useHandheld } from "@/styles/media";

interface Props extends Omit<TextFieldProps, "className" | "children" | "isRequired"> {
  label: string;
  hint?: string;
  multiline?: boolean;
  /** For text that a program reads. */
  code?: boolean;
  optional?: boolean;
  /** Not required, but without the "optional" mark, for a field whose hint already says so. */
  mayBeEmpty?: boolean;
  inputRef?: Ref<HTMLInputElement>;
}

/**
 * A text field, required unless marked. It words its own errors: the browser's ignore our language.
 */
export function Field(allProps: Props): ReactElement {
  const {
    label,
    hint,
    multiline,
    code,
    optional = false,
    mayBeEmpty = optional,
    inputRef,
    autoFocus,
    ...props
  } = allProps;
  const { t } = useTranslation();
  // A keyboard that opens by itself covers what must be read first, such as what is being signed.
  const handheld = useHandheld();
  return (
    <TextField
      {...props}
      autoFocus={autoFocus === true && !handheld}
      className="field"
      data-code={code}
      isRequired={!mayBeEmpty}
    >
      <Label>
        {label}
        {optional && <span className="soft"> {t("common.optional")}</span>}
      </Label>
      {multiline === true ? (
        <TextArea rows={3} spellCheck={code !== true} />
      ) : (
        <Input ref={inputRef} spellCheck={false} autoCapitalize="none" autoCorrect="off" />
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
