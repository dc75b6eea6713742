import { i18next } from "@/i18n";

/** A file that the person picked, or a slice of one, as the API takes it. */
export function readBase64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).replace(/^data:[^,]*,?/, ""));
    reader.onerror = () => reject(new Error(i18next.t("imports.unreadable")));
    reader.readAsDataURL(blob.slice());
  });
}
