import { useEffect, useState, useSyncExternalStore } from "react";

import type { Job } from "@/records/job/useJob";

import { gravity } from "./signal";
import { canSound, onSoundAllowed, pulse } from "./siren";

const PULSE_EVERY_MS = 1_000;

export interface Alarm {
  isRinging: boolean;
  isAudible: boolean;
  silence: () => void;
}

/** Sounds from a stop until it is silenced. One that was there on opening sounds if anyone is inside. */
export function useAlarm(job: Job | undefined): Alarm {
  const isAudible = useSyncExternalStore(onSoundAllowed, canSound);
  const [last, setLast] = useState<number | null>(null);
  const [isRinging, setRinging] = useState(false);

  if (job !== undefined && gravity(job) !== last) {
    const now = gravity(job);
    setLast(now);
    if (now === 0) setRinging(false);
    else if (last === null ? job.inside.length > 0 : now > last) setRinging(true);
  }

  useEffect(() => {
    if (!isRinging) return;
    pulse();
    const timer = setInterval(pulse, PULSE_EVERY_MS);
    return () => clearInterval(timer);
  }, [isRinging]);

  return { isRinging, isAudible, silence: () => setRinging(false) };
}
