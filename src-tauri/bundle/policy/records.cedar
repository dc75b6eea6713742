// Officers keep permits, people and field records.
permit (principal, action == Action::"change", resource)
when { principal.roles.contains("officer") && resource != Capability::"riskAnalysis.approve" };

permit (principal, action == Action::"change", resource)
when {
  principal.roles.contains("approver") &&
  [
    Capability::"riskAnalysis.approve", Capability::"workPermit.suspend", Capability::"alert.acknowledge"
  ].contains(resource)
};

forbid (principal, action == Action::"change", resource)
when { [Capability::"workPermit.accept", Capability::"riskAnalysis.approve"].contains(resource) }
unless { context.checked };

// Aval judges permits in force on its own authority, under a role that no account can hold. Health records
// reach only its agents.
permit (principal, action == Action::"call", resource)
when { context.person.roles.contains("(watch)") && (principal is Agent || !resource.restricted) };

// It may stop work, and change nothing else.
permit (principal, action == Action::"change", resource == Capability::"workPermit.suspend")
when { principal.roles.contains("(watch)") };
