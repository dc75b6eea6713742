import type { EvidenceView, FindingView, TaskView } from "@/backend";

// Sample executions for unit tests.

export function at(ms: number): string {
  return new Date(ms).toISOString();
}

export function task(taskId: string, fields: Partial<TaskView> = {}): TaskView {
  return {
    taskId,
    parentTaskId: null,
    agentId: `agent.${taskId}`,
    agentVersion: "1.0.0",
    agentName: taskId,
    taskType: taskId,
    status: "COMPLETED",
    result: "SUCCESS",
    check: 1,
    after: [],
    delegationId: "d",
    capabilities: [],
    resources: [],
    delegationExpiresAt: at(60_000),
    revoked: false,
    foundBy: null,
    input: null,
    handoffs: [],
    awaitsPerson: false,
    costMicros: 0,
    startedAt: at(0),
    endedAt: at(10),
    ...fields,
  };
}

/** A root, then one alike task under it for each of so many people. */
export function fannedOut(people: number): TaskView[] {
  const alike = { parentTaskId: "root", agentId: "training", taskType: "clearance" };
  return [
    task("root"),
    ...Array.from({ length: people }, (_, index) =>
      task(`t${index}`, { ...alike, input: { employeeId: `EMP-${index}`, work: "any" } }),
    ),
  ];
}

export function call(evidenceId: string, taskId: string | null, startMs = 0): EvidenceView {
  return {
    evidenceId,
    taskId,
    capability: "training.search",
    title: evidenceId,
    arguments: null,
    source: null,
    connected: false,
    official: true,
    health: false,
    startedAt: at(startMs),
    endedAt: at(startMs + 1),
    problem: null,
    distrust: null,
    records: [],
    data: null,
    readBy: null,
    onBehalfOf: [],
  };
}

export function finding(
  rule: string,
  subject: string,
  fields: Partial<FindingView> = {},
): FindingView {
  return {
    rule,
    title: rule,
    subject,
    subjectName: null,
    verdict: "PASS",
    message: `${rule} of ${subject}`,
    evidenceIds: [],
    law: null,
    siteRule: true,
    inference: false,
    health: false,
    closed: null,
    taskId: "t",
    mend: null,
    provenance: {
      person: { user: "ana", name: "Ana" },
      agentId: "agent.t",
      agentName: "t",
      agentVersion: "1.0.0",
      knowledgeVersion: "1.0.0+00000000",
      policyVersion: "1.0.0+00000000",
      evaluator: 1,
      at: at(0),
    },
    ...fields,
  };
}
