import { useQueries } from "@tanstack/react-query";

import type { Area, Field } from "@/backend";
import { askedFields, useFields } from "@/records/described/kinds";
import { textsOf, type Values } from "@/records/described/values";
import { useSession } from "@/session/SessionProvider";

export function nameOf({ name, id }: Area): string {
  return name ?? id ?? "";
}

export function lists({ adjacent = [] }: Area, { id = "" }: Area): boolean {
  return adjacent.includes(id);
}

/** Those of an area's fields that only its bundle knows. */
export function useAreaFields(): Field[] {
  return askedFields(useFields("area"), ["name", "adjacent", "alarm", "alarmReason"]);
}

/** Of the people whom these areas name. */
export function useNamesIn(areas: Values[]): Record<string, string> {
  const { ask } = useSession();
  const fields = useAreaFields().filter(({ holds }) => holds === "person");
  const ids = new Set(
    areas.flatMap((area) => fields.flatMap(({ name }) => textsOf([area[name]].flat()))),
  );
  const found = useQueries({
    queries: [...ids].map((search) => ({
      queryKey: ["nameOf", search],
      queryFn: () => ask({ type: "findPeople", search }),
    })),
  });
  return Object.fromEntries(
    found.flatMap(({ data = [] }) => data.map(({ id, name }) => [id, name ?? id])),
  );
}
