import type { TFunction } from "i18next";

import type { CallNode } from "./tree";

export function nameOf(node: CallNode, t: TFunction): string {
  if (node.kind === "call") return node.call.capability;
  if (node.kind === "batch") {
    const { tasks, from } = node;
    return t("trace.batch", { agent: tasks[0].agentName, from: from + 1, to: from + tasks.length });
  }
  const { agentName: agent, parentTaskId, check } = node.task;
  if (parentTaskId === null && check > 1) return t("trace.recheck", { agent, check });
  return node.about === undefined ? agent : `${agent} · ${node.about}`;
}
