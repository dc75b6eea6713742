import type { CrewMember, FindingView } from "@/backend";

export type FindingGroup = [FindingView, ...FindingView[]];

/** What does not pass, in order. A source that is down gives many findings one message. */
export function problemGroups(findings: FindingView[]): FindingGroup[] {
  const groups = new Map<string, FindingGroup>();
  for (const finding of findings.filter(({ verdict }) => verdict !== "PASS")) {
    const cause = finding.health ? finding.subject : finding.message;
    const key = `${finding.verdict}/${String(finding.inference)}/${cause}`;
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [finding]);
    else group.push(finding);
  }
  return [...groups.values()];
}

export interface CrewTable {
  people: CrewMember[];
  /** `rule` is any finding of the row's rule. A cell is null where it does not apply. */
  rows: { rule: FindingView; cells: (FindingView | null)[] }[];
}

/** Rules against people, cut into tables narrow enough to read without scrolling sideways. */
export function crewTables(
  personal: FindingView[],
  crew: CrewMember[],
  peoplePerTable: number,
): CrewTable[] {
  const people = new Map(crew.map((member) => [member.employeeId, member]));
  for (const { subject, subjectName } of personal) {
    if (!people.has(subject))
      people.set(subject, { employeeId: subject, name: subjectName, roles: [] });
  }

  const everyone = [...people.values()];
  const tables: CrewTable[] = [];
  for (let from = 0; from < everyone.length; from += peoplePerTable) {
    tables.push(crewTable(personal, everyone.slice(from, from + peoplePerTable)));
  }
  return tables.filter(({ rows }) => rows.length > 0);
}

function crewTable(personal: FindingView[], people: CrewMember[]): CrewTable {
  const rows = new Map<string, CrewTable["rows"][number]>();
  for (const finding of personal) {
    const column = people.findIndex(({ employeeId }) => employeeId === finding.subject);
    if (column < 0) continue;
    const row = rows.get(finding.rule) ?? { rule: finding, cells: people.map(() => null) };
    // The worst comes first, and an inference about the same rule must not hide it.
    row.cells[column] ??= finding;
    rows.set(finding.rule, row);
  }
  return { people, rows: [...rows.values()] };
}
