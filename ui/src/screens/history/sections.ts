import { useSession } from "@/session/SessionProvider";

const SECTIONS = [
  { id: "search", needs: "mayRead" },
  { id: "compare", needs: "mayCompare" },
  { id: "verify", needs: "mayVerify" },
  { id: "activity", needs: "maySeeActivity" },
] as const;

/** The parts of Executions that this person may use. */
export function useSections(): (typeof SECTIONS)[number]["id"][] {
  const session = useSession();
  return SECTIONS.filter(({ needs }) => session[needs]).map(({ id }) => id);
}
