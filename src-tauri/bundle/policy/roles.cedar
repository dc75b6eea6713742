permit (principal, action in [Action::"check", Action::"cancel"], resource)
when { principal.roles.contains("officer") };

permit (principal, action in [Action::"approve", Action::"reject", Action::"resolve", Action::"takeOver"], resource)
when { principal.roles.contains("approver") };

permit (principal, action in [Action::"ask", Action::"readBack"], resource)
when { principal.roles.containsAny(["officer", "approver"]) };

permit (principal, action == Action::"read", resource)
when { principal.roles.containsAny(["officer", "approver", "auditor"]) };

// `audit` is replaying and exporting.
permit (principal, action == Action::"audit", resource)
when { principal.roles.contains("auditor") };

// Whoever may compare and may not read sees verdicts, and not whom they are about.
permit (principal, action == Action::"compare", resource)
when { principal.roles.containsAny(["auditor", "developer"]) };

permit (principal, action == Action::"seeActivity", resource)
when { principal.roles.containsAny(["auditor", "admin"]) };

permit (principal, action in [Action::"seeAgents", Action::"verify"], resource)
when { !["requester", "field"].containsAll(principal.roles) };

permit (principal, action == Action::"administer", resource)
when { principal.roles.contains("admin") };

// An agent reads only for someone who could have read it themselves.
permit (principal, action == Action::"call", resource)
when { context.person.roles.containsAny(["officer", "approver", "auditor"]) };

// Health records reach only the agent that judges fitness, and the one that checks on it.
forbid (principal is Agent, action == Action::"call", resource)
when { resource.restricted }
unless { [Agent::"agent.employee", Agent::"agent.validator"].contains(principal) };

forbid (principal is Agent, action == Action::"call", resource == Capability::"event.publish")
unless { principal.roles.contains("MONITOR") };

forbid (principal is Agent, action == Action::"call", resource == Capability::"workflow.start")
unless { principal.roles.contains("EXECUTOR") };
