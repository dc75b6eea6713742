import i18next from "i18next";
import { initReactI18next, useTranslation } from "react-i18next";

import { readPreference, savePreference } from "@/preferences";

import { en, ptBR } from "./messages";

export { i18next };

type Language = "en" | "pt-BR";

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
  }
}

/** Each language is named in itself, for someone who cannot read the one in use. */
export const LANGUAGES: readonly { value: Language; label: string }[] = [
  { value: "en", label: "English" },
  { value: "pt-BR", label: "Português" },
];

export function startI18n(): void {
  i18next.on("languageChanged", (language) => {
    document.documentElement.lang = language;
  });
  void i18next.use(initReactI18next).init({
    lng: nearest(readPreference("language") ?? navigator.language),
    resources: { en: { translation: en }, "pt-BR": { translation: ptBR } },
    initAsync: false,
    // React escapes what it draws.
    interpolation: { escapeValue: false },
  });
}

export function chooseLanguage(language: Language): void {
  savePreference("language", language);
  void i18next.changeLanguage(language);
}

export function currentLanguage(): Language {
  return nearest(i18next.language);
}

export function useLanguage(): Language {
  return nearest(useTranslation().i18n.language);
}

function nearest(tag: string): Language {
  return tag.toLowerCase().startsWith("pt") ? "pt-BR" : "en";
}
