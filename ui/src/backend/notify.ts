import { invoke, isTauri } from "@tauri-apps/api/core";

/** A browser has no notifications at all on an insecure origin, or on some phones. */
export type NotifyPermission = NotificationPermission | "unsupported";

export function notifyPermission(): NotifyPermission {
  if (isTauri()) return "granted";
  return "Notification" in window ? Notification.permission : "unsupported";
}

/** Browsers allow this only in answer to a press. */
export function askToNotify(): Promise<NotifyPermission> {
  return Notification.requestPermission();
}

/** Best effort: the inbox and the page's title say the same. */
export async function notify(summary: string, body: string): Promise<void> {
  if (notifyPermission() !== "granted") return;
  try {
    if (isTauri()) await invoke("notify", { summary, body });
    else new Notification(summary, { body }).addEventListener("click", () => window.focus());
  } catch (error) {
    // Some phones grant the permission and then refuse the constructor.
    console.warn("The notification was not shown", error);
  }
}
