// One database's table. Its headings, filters and widths stay while its rows are replaced.

import { fill, h } from "../../dom.js";
import { cells, isNumber, scrolling, sourceLink } from "./grid.js";

export const FILTER = "in:";
const [NARROWEST, WIDEST, PADDING] = [9, 40, 5];
const HINTS = { date: "2024, >2024-06", datetime: "2024, >2024-06", time: ">14:00" };
const FILTERING = "A part of the value, or = and all of it. For numbers and dates also >, < and from..to.";

/** `change(part, isTyped)` alters the view. */
export function recordTable(crawl, columns, view, change) {
  let shown = view;
  const headings = columns.map(({ field, heading, ...column }) => {
    const onclick = () => change({ sort: field, descending: shown.sort === field && !shown.descending });
    return h(isNumber(column) ? "th.number" : "th", { scope: "col" }, h("button", { type: "button", title: `Sort by ${heading}`, onclick }, heading));
  });
  const filters = columns.map(({ field, heading, ...column }) =>
    h("input", {
      value: view[FILTER + field],
      "aria-label": `Filter ${heading}`,
      placeholder: isNumber(column) ? ">100" : (HINTS[column.type] ?? "Filter"),
      title: FILTERING,
      "data-key": FILTER + field,
      oninput: ({ target }) => change({ [FILTER + field]: target.value.trim() }, true),
    }),
  );
  const widths = [NARROWEST, ...columns.map(widthOf)];
  const body = h("tbody");
  const head = h("thead", h("tr", h("th", { scope: "col" }, "Source"), headings), h("tr.filters", h("td"), filters.map((input) => h("td", input))));
  const style = { width: `${widths.reduce((sum, width) => sum + width)}ch` };
  const element = scrolling("Records", h("table.grid.steady", { style }, h("colgroup", widths.map((width) => h("col", { style: { width: `${width}ch` } }))), head, body));

  function show(records, now) {
    shown = now;
    columns.forEach(({ field }, at) => {
      headings[at].ariaSort = now.sort === field ? (now.descending ? "descending" : "ascending") : null;
      if (filters[at] !== document.activeElement) filters[at].value = now[FILTER + field] ?? "";
    });
    fill(body, records.map((record) => h("tr", h("td", sourceLink(crawl, record)), cells(columns, record.fields))));
  }

  return { element, show };
}

function widthOf({ heading, width, type }) {
  const wanted = Math.max(NARROWEST, heading.length, type === "url" ? Math.min(width, 24) : width, HINTS[type]?.length ?? 0);
  return Math.min(wanted, WIDEST) + PADDING;
}
