import { useSyncExternalStore } from "react";

/**
 * For layout that CSS alone cannot change. These must match the media queries in the style sheets.
 */
export const useHandheld = mediaHook("(width < 1024px), (pointer: coarse)");
export const usePhone = mediaHook("(width < 640px)");

function mediaHook(query: string): () => boolean {
  const media = matchMedia(query);
  function subscribe(onChange: () => void): () => void {
    media.addEventListener("change", onChange);
    return () => media.removeEventListener("change", onChange);
  }
  return function useMedia(): boolean {
    return useSyncExternalStore(subscribe, () => media.matches);
  };
}
