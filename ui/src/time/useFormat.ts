import { useMemo } from "react";

import { useLanguage } from "@/i18n";
import { useSession } from "@/session/SessionProvider";

import { createFormat, type Format } from "./format";

export function useFormat(): Format {
  const language = useLanguage();
  const { timeZone } = useSession().site;
  return useMemo(() => createFormat(language, timeZone), [language, timeZone]);
}
