// Aval itself keeps whoever proposed a bundle from certifying or activating it.

permit (principal, action == Action::"propose", resource)
when { principal.roles.contains("developer") };

permit (principal, action in [Action::"shadow", Action::"certifyEvaluation"], resource)
when { principal.roles.containsAny(["developer", "approver"]) };

permit (principal, action == Action::"certifySecurity", resource)
when { principal.roles.containsAny(["admin", "approver"]) };

// This is also certifying for production, and rolling back.
permit (principal, action == Action::"activate", resource)
when { principal.roles.contains("approver") };

// A simulation touches no record. Copying real ones into it, or rehearsing on them, also takes `read`.
permit (principal, action == Action::"simulate", resource)
when { !["requester", "field"].containsAll(principal.roles) };
