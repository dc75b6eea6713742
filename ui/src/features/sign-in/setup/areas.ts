import type { Area } from "@/backend";
import { toggled } from "@/components/toggled";

/** Areas refer to each other by key, so that renaming one keeps its neighbours. */
export interface AreaDraft {
  key: number;
  name: string;
  adjacent: number[];
}

export const BLANK_AREA: AreaDraft = { key: 0, name: "", adjacent: [] };

export function withAnother(areas: AreaDraft[]): AreaDraft[] {
  return [...areas, { ...BLANK_AREA, key: Math.max(0, ...areas.map(({ key }) => key)) + 1 }];
}

export function without(areas: AreaDraft[], key: number): AreaDraft[] {
  return areas
    .filter((area) => area.key !== key)
    .map((area) => ({ ...area, adjacent: toggled(area.adjacent, key, false) }));
}

/** Marks two areas as adjacent or not, on both of them. */
export function joining(areas: AreaDraft[], a: number, b: number, near: boolean): AreaDraft[] {
  return areas.map((area) =>
    area.key === a || area.key === b
      ? { ...area, adjacent: toggled(area.adjacent, area.key === a ? b : a, near) }
      : area,
  );
}

export function named(areas: AreaDraft[]): AreaDraft[] {
  return areas.filter(({ name }) => name.trim() !== "");
}

/** As `createSite` takes them. */
export function areasOf(drafts: AreaDraft[]): Area[] {
  const areas = named(drafts);
  return areas.map(({ name, adjacent }) => ({
    name: name.trim(),
    adjacent: areas.filter(({ key }) => adjacent.includes(key)).map((near) => near.name.trim()),
  }));
}
