const PULSE_S = 0.8;
const TONES_HZ = [1_400, 950];
const BUZZ_MS = [500, 100, 200];

let context: AudioContext | undefined;

/** Undefined where there is no Web Audio. */
function audio(): AudioContext | undefined {
  if (context === undefined && "AudioContext" in window) {
    // Or an iPhone's silent switch would mute it.
    if ("audioSession" in navigator) (navigator.audioSession as { type: string }).type = "playback";
    context = new AudioContext();
  }
  return context;
}

export function canSound(): boolean {
  return context?.state === "running";
}

/** A browser allows sound only from a tap, and may take it away again, as for a call. */
export function onSoundAllowed(listener: () => void): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const allow = (): void => void audio()?.resume().catch(listener);
  audio()?.addEventListener("statechange", listener, { signal });
  for (const event of ["click", "keydown", "visibilitychange"])
    document.addEventListener(event, allow, { signal, capture: true });
  allow();
  return () => listening.abort();
}

/** One two-tone blast, and a buzz. */
export function pulse(): void {
  if ("vibrate" in navigator) navigator.vibrate(BUZZ_MS);
  // Blasts that were queued while sound was not allowed would all come at once.
  if (context === undefined || !canSound()) return;
  const { currentTime } = context;
  const horn = new OscillatorNode(context, { type: "square" });
  TONES_HZ.forEach((hz, index) => {
    horn.frequency.setValueAtTime(hz, currentTime + (index * PULSE_S) / TONES_HZ.length);
  });
  horn.connect(context.destination);
  horn.start();
  horn.stop(currentTime + PULSE_S);
}
