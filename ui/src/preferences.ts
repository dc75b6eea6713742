type Preference = "language" | "theme";

/** Storage can be switched off or full. A preference then lasts until the window closes. */
export function readPreference(name: Preference): string | null {
  try {
    return localStorage.getItem(`aval.${name}`);
  } catch {
    return null;
  }
}

export function savePreference(name: Preference, value: string): void {
  try {
    localStorage.setItem(`aval.${name}`, value);
  } catch (error) {
    console.warn(`The ${name} was not saved`, error);
  }
}
