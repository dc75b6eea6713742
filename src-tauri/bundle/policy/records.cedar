// Officers keep permits, people and field records.
permit (principal, action == Action::"change", resource)
when { principal.roles.contains("officer") && ![Capability::"riskAnalysis.approve", Capability::"asset.confirm"].contains(resource) };

permit (principal, action == Action::"change", resource)
when {
  principal.roles.contains("approver") &&
  [
    Capability::"riskAnalysis.approve", Capability::"asset.confirm", Capability::"alert.acknowledge",
    Capability::"workPermit.replace", Capability::"lock.remove"
  ].contains(resource)
};

// Anyone who can see a permit can stop its work.
permit (principal, action == Action::"change", resource == Capability::"workPermit.suspend")
when { principal.roles.containsAny(["approver", "auditor"]) };

// Withdrawing a "no" would bring back the answers before it.
forbid (principal, action == Action::"change", resource == Capability::"checklist.withdraw");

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
