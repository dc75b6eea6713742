import {
  type CalendarDateTime,
  parseAbsolute,
  toCalendarDate,
  toCalendarDateTime,
} from "@internationalized/date";

export function wallClock(iso: string, timeZone: string): CalendarDateTime {
  return toCalendarDateTime(parseAbsolute(new Date(iso).toISOString(), timeZone));
}

export function instantOf(moment: CalendarDateTime, timeZone: string): string {
  return moment.toDate(timeZone).toISOString();
}

/** As in 2026-09-10. */
export function dayOf(iso: string, timeZone: string): string {
  return toCalendarDate(wallClock(iso, timeZone)).toString();
}
