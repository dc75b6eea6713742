// Neither the requester nor the crew, nor anyone of whom that cannot be told.
permit (principal, action == Action::"standApart", resource)
when {
  principal has employeeId &&
  context.facts has requester && context.facts.requester != principal.employeeId &&
  context.facts has crew && !context.facts.crew.contains(principal.employeeId)
};

permit (principal, action == Action::"mutate", resource == Capability::"workPermit.release")
when {
  context.decision == "READY_FOR_RELEASE" && context.validated && context.trusted &&
  context.facts has work && context.facts has risk && context.facts.risk != "CRITICAL" &&
  context.endorsedBy.contains("agent.validator") && context.approvals >= 1
};

// Two different people for confined spaces, hot work and high risk.
forbid (principal, action == Action::"mutate", resource == Capability::"workPermit.release")
when {
  (context.facts has work && context.facts.work.containsAny(["CONFINED_SPACE", "HOT_WORK"])) ||
  (context.facts has risk && context.facts.risk == "HIGH")
}
unless { context.approvals >= 2 };

// High risk needs its conflict resolved by a person.
forbid (principal, action == Action::"mutate", resource == Capability::"workPermit.release")
when { context.facts has risk && context.facts.risk == "HIGH" }
unless { context.resolved };
