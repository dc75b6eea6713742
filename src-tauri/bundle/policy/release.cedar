// Neither the requester nor the crew, nor anyone of whom that cannot be told.
permit (principal, action == Action::"standApart", resource)
when {
  principal has employeeId &&
  context.facts has requester && context.facts.requester != principal.employeeId &&
  context.facts has crew && !context.facts.crew.contains(principal.employeeId)
};

// `106` and `EMP-106` may be one person.
forbid (principal, action == Action::"standApart", resource)
when {
  (principal has employeeId && context.facts has numbers && context.facts.numbers.contains(principal.employeeId)) ||
  (principal has idNumber && context.facts has crew && context.facts.crew.contains(principal.idNumber)) ||
  (principal has idNumber && context.facts has requester && context.facts.requester == principal.idNumber)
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

// And where a toxic gas is expected above its limit, or that cannot be told.
forbid (principal, action == Action::"mutate", resource == Capability::"workPermit.release")
unless { context.approvals >= 2 || (context.facts has toxicExpected && !context.facts.toxicExpected) };

// Nobody releases alone on what they typed, nor where that cannot be told.
forbid (principal, action == Action::"mutate", resource == Capability::"workPermit.release")
unless { context.approvals >= 2 || (context.facts has typedBy && !context.signers.containsAny(context.facts.typedBy)) };

// High risk needs its conflict resolved by a person.
forbid (principal, action == Action::"mutate", resource == Capability::"workPermit.release")
when { context.facts has risk && context.facts.risk == "HIGH" }
unless { context.resolved };
