import type { AlertView } from "@/backend";
import { useInbox } from "@/records/inbox/InboxProvider";
import { usePhone } from "@/styles/media";

import { inTurns } from "./order";

/** More alerts would leave no room for the screen below. */
const IN_BANNER = { phone: 1, wider: 2 };

/** The unacknowledged alerts that a banner has room for, and how many more there are. */
export function useUnacknowledged(): { shown: AlertView[]; more: number } {
  const alerts = useInbox().query.data?.alerts ?? [];
  const room = usePhone() ? IN_BANNER.phone : IN_BANNER.wider;
  const unseen = inTurns(alerts.filter(({ acknowledgedBy }) => acknowledgedBy === null));
  return { shown: unseen.slice(0, room), more: Math.max(0, unseen.length - room) };
}
