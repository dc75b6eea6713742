import { readPreference, savePreference } from "@/preferences";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let chosen: Theme = THEMES.find((theme) => theme === readPreference("theme")) ?? "system";

export function startTheme(): void {
  apply();
  systemIsDark.addEventListener("change", apply);
}

export function chosenTheme(): Theme {
  return chosen;
}

export function chooseTheme(theme: Theme): void {
  chosen = theme;
  savePreference("theme", theme);
  apply();
}

function apply(): void {
  const system = systemIsDark.matches ? "dark" : "light";
  document.documentElement.dataset.theme = chosen === "system" ? system : chosen;
}
