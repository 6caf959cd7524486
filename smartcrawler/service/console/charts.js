// Charts. The plot stretches to its box, and its labels are ordinary text.

import { h, svg } from "./dom.js";
import { meter } from "./widgets.js";
import { number } from "./words.js";

function roundedUp(value) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  const tops = [1, 2, 3, 4, 6, 8, 10].map((step) => step * unit);
  return tops.find((top) => top >= value && top % 2 === 0);
}

function plot(points, top, withGrid) {
  const last = points.at(-1)[0] || 1;
  const path = points.map(([x, y]) => `${(100 * x) / last},${100 - (100 * y) / top}`).join(" ");
  return svg(
    "svg.plot",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", "aria-hidden": "true" },
    withGrid && [0, 50, 100].map((y) => svg("line", { x1: 0, x2: 100, y1: y, y2: y })),
    svg("polygon", { points: `0,100 ${path} 100,100` }),
    svg("polyline", { points: path }),
  );
}

const highest = (points) => points.reduce((most, [, y]) => Math.max(most, y), 1);

export const sparkline = (points) => h(".spark", plot(points, highest(points), false));

/** `points` are [x, y] from x = 0. `xText` words a place on the x axis. */
export function areaChart(label, points, xText) {
  const top = roundedUp(highest(points));
  const [x, y] = points.at(-1);
  return h(
    ".chart",
    { role: "img", "aria-label": `${label}: ${number(y)} after ${xText(x)}` },
    h(".y", [top, top / 2, 0].map((value) => h("span", number(value)))),
    h(".area", plot(points, top, true)),
    h(".x", h("span", "0"), h("span", xText(x))),
  );
}

/** `bars` are [label, value]. */
export function barChart(bars) {
  const most = highest(bars);
  return h("ul.bars", bars.map(([label, value]) => h("li", h("span.clip", label), h("b", number(value)), meter(value / most))));
}
