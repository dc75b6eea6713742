import type { AlertView, PermitStanding } from "@/backend";

/** The alerts whose cause has not gone. */
export function standingAlerts(alerts: AlertView[]): AlertView[] {
  return alerts.filter(({ clearedAt }) => clearedAt === null);
}

/** The problems that none of the texts beside them already gives. */
export function unsaid({ problems }: Pick<PermitStanding, "problems">, beside: string[]): string[] {
  return problems.filter((problem) => !beside.some((text) => text.includes(problem)));
}
