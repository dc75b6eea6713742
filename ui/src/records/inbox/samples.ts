import type { InboxItem, Section } from "@/backend";

export function item(section: Section, permitId: string, title: string | null = null): InboxItem {
  return {
    section,
    permitId,
    title,
    executionId: "e",
    state: null,
    message: "",
    tone: "NORMAL",
    at: null,
    runsOutAt: null,
  };
}
