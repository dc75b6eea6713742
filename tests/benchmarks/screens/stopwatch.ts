/** Timing is done in the page, by the wall clock, so that no driver's round trip is counted. */

export interface Sighting {
  /** Just after the first frame that drew it. */
  atMs: number;
  /** It was there before the watch began, so it was drawn some time before `atMs`. */
  already: boolean;
}

declare global {
  interface Window {
    sighting: Promise<Sighting>;
    /** Set by the page's own event, at the start of what is being timed. */
    begunAtMs: number;
  }
}

/** tsx wraps named functions in a helper, which a function sent to a page must find there. */
export const NAME_HELPER = "globalThis.__name = (named) => named";

/** Runs in the page. It starts to watch for an element that holds the text. */
export function watchFor([selector, text]: [selector: string, text: string]): void {
  const shown = (): boolean =>
    Array.from(document.querySelectorAll(selector)).some(({ textContent }) =>
      textContent.includes(text),
    );

  window.sighting = new Promise((resolve) => {
    const already = shown();
    const observer = new MutationObserver(look);
    function look(): void {
      if (!shown()) return;
      observer.disconnect();
      // A frame is drawn after its callbacks, and a task that they queue runs after that.
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => resolve({ atMs: Date.now(), already });
        port2.postMessage(null);
      });
    }
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    look();
  });
}

/** Runs in the page. */
export function sighting(): Promise<Sighting> {
  return window.sighting;
}
