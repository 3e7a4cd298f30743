// Times as the alignment page writes and reads them.
import { clock } from "../kit.js";

export const startOf = (bar) => bar.placement.origin_s + bar.span.start_s * bar.placement.scale;

export const lengthOf = (bar) => (bar.span.end_s - bar.span.start_s) * (bar.placement?.scale ?? 1);

/** 4:01.5 */
export function exact(seconds) {
  const tenths = Math.round(Math.abs(seconds) * 10);
  return `${seconds < 0 ? "-" : ""}${clock(tenths / 10)}.${tenths % 10}`;
}

/** Reads 241.5, 241,5, 4:01.5 or 1:04:01. NaN for anything else. */
export function secondsIn(text) {
  const [, sign, digits] = text.trim().replace("−", "-").match(/^(-?)(\d+(?::[0-5]?\d){0,2}(?:[.,]\d+)?)$/) ?? [];
  if (!digits) return NaN;
  return (sign ? -1 : 1) * digits.replace(",", ".").split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
}

/** The time of day, in the session's zone, of Unix seconds. */
export const timeOfDay = (utc_s, timeZone, options = {}) =>
  new Date(utc_s * 1000).toLocaleString("en-GB", { timeZone, hour: "2-digit", minute: "2-digit", second: "2-digit", ...options });
