// Those who ask for permits and those who work under them see, and change, only what is their own.

permit (principal, action == Action::"readOwn", resource)
when {
  (principal.roles.contains("requester") && context.ties.containsAny(["requester", "firm"])) ||
  (principal.roles.contains("field") && context.ties.contains("crew"))
};

permit (principal, action == Action::"change", resource)
when {
  principal.roles.contains("requester") && context.ties.contains("requester") &&
  [
    Capability::"workPermit.save", Capability::"workPermit.cancel", Capability::"workPermit.suspend",
    Capability::"riskAnalysis.save", Capability::"attachment.add"
  ].contains(resource)
};

permit (principal, action == Action::"change", resource == Capability::"asset.save")
when { principal.roles.contains("requester") && context.ties.contains("new") };

// Aval holds these apart until an officer confirms them, unless they stop someone.
permit (principal, action == Action::"change", resource)
when {
  principal.roles.contains("requester") && context.ties.contains("firm") &&
  [Capability::"employee.save", Capability::"exam.save", Capability::"training.save", Capability::"attachment.add"].contains(resource)
};

permit (principal, action == Action::"change", resource)
when {
  principal.roles.contains("field") && context.ties.contains("crew") &&
  [
    Capability::"checklist.save", Capability::"workPermit.accept", Capability::"gasTest.record",
    Capability::"workPermit.suspend", Capability::"workPermit.handBack", Capability::"attachment.add",
    Capability::"briefing.record", Capability::"entry.record", Capability::"entry.count", Capability::"lock.record",
    Capability::"workPermit.inspect"
  ].contains(resource)
};
