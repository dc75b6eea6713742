import type { ReactElement } from "react";

import type { ExecutionView } from "@/backend";
import { ModeLabel } from "@/components/ModeLabel";
import { Execution } from "@/features/execution/Execution";
import { ReplayedTime } from "@/time/useNow";

interface Props {
  view: ExecutionView;
  /** The simulated clock in milliseconds, if it may be later than the last event. */
  clock?: number;
}

/**
 * A simulated execution is in no journal, so it offers no actions and links to no other execution.
 */
export function SimulatedExecution({ view, clock = 0 }: Props): ReactElement {
  const now = Math.max(clock, Date.parse(view.history.at(-1)?.at ?? view.startedAt));
  return (
    <ReplayedTime value={now}>
      <Execution
        view={{ ...view, request: { ...view.request, startedFrom: null } }}
        actions={<ModeLabel mode="simulation" />}
      />
    </ReplayedTime>
  );
}
