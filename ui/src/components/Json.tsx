import type { ReactElement } from "react";

export function Json({ value }: { value: unknown }): ReactElement {
  return <pre>{JSON.stringify(value, null, 2)}</pre>;
}
