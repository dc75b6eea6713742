import { useTranslation } from "react-i18next";

type Vocabulary = "role" | "status" | "sensitivity";

/** Words for a term of the bundle. One that this screen does not know is shown as it came. */
export function useTerm(): (vocabulary: Vocabulary, term: string) => string {
  const { t } = useTranslation();
  return (vocabulary, term) => t(`agents.${vocabulary}.${term}`, { defaultValue: term });
}
