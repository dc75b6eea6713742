/** By nearest rank, so it is always a figure that was seen. */
export function percentile(samples: number[], share: number): number {
  const value = samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1];
  if (value === undefined) throw new Error("Nothing was measured.");
  return value;
}

export function median(samples: number[]): number {
  return percentile(samples, 0.5);
}

export function report(label: string, ms: number, targetMs?: number): void {
  const figure = `  ${label.padEnd(58)}${ms.toFixed(0).padStart(6)} ms`;
  if (targetMs === undefined) console.log(figure);
  else console.log(`${figure}   target ${targetMs} ms: ${ms < targetMs ? "met" : "MISSED"}`);
}
