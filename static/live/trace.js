// A small line chart. A missing value is drawn as a gap.
import { h } from "../kit.js";

const SIZE = 1000;

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export const rounded = (value) => (Math.abs(value) >= 20 ? value.toFixed(0) : value.toPrecision(2));

/** `values` are evenly spaced. */
export function trace(values, { label, series = 1, leastRange = 0 }) {
  const known = values.filter((value) => value != null);
  const [least, most] = known.length ? [Math.min(...known), Math.max(...known)] : [0, 1];
  const margin = Math.max((most - least) * 0.15, (leastRange - (most - least)) / 2) || 1;
  const [low, high] = [least - margin, most + margin];
  const down = (value) => (high - value) / (high - low);
  const path = values.map((value, index) => value == null ? "" :
    `${values[index - 1] == null ? "M" : "L"}${((index * SIZE) / (values.length - 1)).toFixed(1)} ${(down(value) * SIZE).toFixed(1)}h0`);
  const drawing = svg("svg", { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none" },
    svg("path", { d: path.join(""), stroke: `var(--series-${series})` }));
  return h(".live-trace", { role: "img", "aria-label": label },
    h(".live-scale", {}, known.length > 0 && [h("span", {}, rounded(high)), h("span", {}, rounded(low))]),
    h(".live-plot", {}, drawing));
}
