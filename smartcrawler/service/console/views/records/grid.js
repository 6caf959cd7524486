// Records as a table, with a column for each field.

import { h } from "../../dom.js";
import { isWebAddress, outside } from "../../widgets.js";
import { dictionary, shortUrl, valueText } from "../../words.js";

export const fieldNames = (rows) => [...new Set(rows.flatMap((fields) => Object.keys(fields)))];

export function valueCell(value) {
  const text = valueText(value);
  return isWebAddress(text) ? outside(text, h("bdi", { title: text }, shortUrl(text))) : text;
}

/** `heading(name)` gives a column's <th>. `first` is a leading column: [heading, cell(index)]. */
export function grid(label, names, rows, heading, first) {
  const line = (row, index) => {
    const fields = dictionary(row);
    return h("tr", first && h("td", h("", first[1](index))), names.map((name) => h("td", h("", { dir: "auto" }, valueCell(fields[name])))));
  };
  const head = h("tr", first && h("th", { scope: "col" }, first[0]), names.map(heading));
  return h(".scroll", { tabindex: 0, role: "region", "aria-label": label, "data-key": label }, h("table.grid", h("thead", head), h("tbody", rows.map(line))));
}
