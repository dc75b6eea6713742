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

// The watch runs for nobody, under a role that no account can hold.
permit (principal, action == Action::"call", resource)
when { context.person.roles.contains("(watch)") && !resource.restricted };
