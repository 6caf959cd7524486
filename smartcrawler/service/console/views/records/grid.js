// Records as a table, with a column for each field.

import { h } from "../../dom.js";
import { isWebAddress, outside } from "../../widgets.js";
import { dictionary, shortUrl, valueText } from "../../words.js";

const NUMBERS = ["integer", "decimal", "money", "percentage"];

export const isNumber = (column) => NUMBERS.includes(column.type);

function valueCell(value) {
  const text = valueText(value);
  return isWebAddress(text) ? outside(text, h("bdi", { title: text }, shortUrl(text))) : text;
}

export function cells(columns, row) {
  const fields = dictionary(row);
  return columns.map((column) => h(isNumber(column) ? "td.number" : "td", h("", { dir: "auto" }, valueCell(fields[column.field]))));
}

export const scrolling = (label, table) => h(".scroll", { tabindex: 0, role: "region", "aria-label": label, "data-key": label }, table);

/** What each field is called on screen. A hidden one has no name. */
export function headings(columns = []) {
  const known = new Map(columns.map((column) => [column.field, !column.hidden && column.heading]));
  return (field) => known.get(field) ?? field;
}

export const fieldList = (fields, nameOf = headings()) =>
  Object.entries(fields)
    .filter(([field]) => nameOf(field))
    .map(([field, value], index) => [index > 0 && " · ", h("span.muted", `${nameOf(field)} `), h("bdi", valueText(value).slice(0, 300))]);

export const sourceLink = (crawl, record, text = "Page") =>
  h("a", { href: crawl.link(["pages", record.page], { record: record.id }), title: "The archived page that it came from", "data-key": record.id }, text);
