import type { ReactElement } from "react";

import { Notice } from "@/components/Notice";
import { PrintButton } from "@/records/permits/PrintButton";
import { usePermit } from "@/records/queries";

/** Beside a release: the paper to post, while the permit is in force. */
export function AfterRelease({ id }: { id: string }): ReactElement | null {
  const query = usePermit(id);
  if (query.isError) return <Notice tone="UNKNOWN">{query.error.message}</Notice>;
  if (query.isPending || query.data.now === null || !query.data.may.includes("print")) return null;
  return <PrintButton permit={id} />;
}
