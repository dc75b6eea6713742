import type { ReactElement } from "react";

import { ListDialog } from "@/components/ListDialog";

import { PersonRecords } from "./PersonRecords";
import { usePerson } from "./queries";

export function PersonDialog({ id, onClose }: { id: string; onClose: () => void }): ReactElement {
  return (
    <ListDialog title={usePerson(id).data?.employee.name ?? id} onClose={onClose}>
      <PersonRecords id={id} />
    </ListDialog>
  );
}
