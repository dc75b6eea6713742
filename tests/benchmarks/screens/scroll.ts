/**
 * Runs in the page, and gives the time between frames. It scrolls down and back as a wheel would,
 * and then from end to end as a dragged scroll bar would, which draws every row afresh.
 */
export async function scrollThrough(element: Element): Promise<number[]> {
  const [frames, wheelPx] = [120, 100];
  const end = element.scrollHeight - element.clientHeight;
  if (end <= 0) throw new Error("There is nothing to scroll.");
  const wheel = Array.from({ length: frames }, (_, frame) => Math.min(end, frame * wheelPx));
  const drag = Array.from({ length: frames }, (_, frame) => (end * (frame + 1)) / frames);

  const nextFrame = (): Promise<number> =>
    new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())));
  const gaps: number[] = [];
  let before = await nextFrame();
  for (const top of [...wheel, ...wheel.toReversed(), ...drag]) {
    element.scrollTop = top;
    const now = await nextFrame();
    gaps.push(now - before);
    before = now;
  }
  return gaps;
}
