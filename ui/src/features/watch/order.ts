import type { AlertView } from "@/backend";

/** Each permit has a line before any has a second. Otherwise the server's order of urgency holds. */
export function inTurns(alerts: AlertView[]): AlertView[] {
  const counts = new Map<string, number>();
  return alerts
    .map((alert) => {
      const turn = counts.get(alert.permitId) ?? 0;
      counts.set(alert.permitId, turn + 1);
      return { alert, turn };
    })
    .sort((one, other) => one.turn - other.turn)
    .map(({ alert }) => alert);
}
