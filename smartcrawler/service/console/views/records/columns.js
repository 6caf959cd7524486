// Naming, hiding, ordering and typing a table's columns. No record is changed by any of it.

import { fill, h } from "../../dom.js";
import { card, empty, form as fields, toast } from "../../widgets.js";
import { capital, dictionary } from "../../words.js";
import { lessonList } from "./lessons.js";

const TYPES = new Map([
  ["text", "Text"],
  ["integer", "Whole number"],
  ["decimal", "Number"],
  ["decimal en", "Number, as 1,234.5"],
  ["decimal de", "Number, as 1.234,5"],
  ["money", "Money"],
  ["percentage", "Percentage"],
  ["date", "Date"],
  ["date en-GB", "Date, day first"],
  ["date en-US", "Date, month first"],
  ["datetime", "Date and time"],
  ["time", "Time"],
  ["boolean", "Yes or no"],
  ["url", "Link"],
]);

/** What the note tells a user of the command line to do. */
const REMEDY = /\. (Say|To) .*/;

export async function columnsTab(crawl, { form }) {
  const [editor, lessons] = [h(".stack"), h(".stack")];
  let drawn;
  await crawl.keepLoaded(async () => {
    const first = await crawl.get(["forms", form, "columns"]);
    const others = await Promise.all(first.lists.slice(1).map((_, at) => crawl.get(["forms", form, "columns"], { list: at + 1 })));
    const columns = [...Map.groupBy([first, ...others].flatMap((one) => one.columns), (column) => column.field).values()].map(([column]) => column);
    // What the user is typing must outlast the crawl's progress.
    if (drawn !== (drawn = JSON.stringify([first.views, columns.map((column) => column.field)]))) {
      fill(editor, columns.length ? editorOf(crawl, form, columns, first.views) : h(".card", empty("No columns yet", "They come with the first records.")));
    }
    fill(lessons, await lessonList(crawl, form));
  });
  return [editor, lessons];
}

function editorOf(crawl, form, columns, views) {
  const rows = columns.map((column) => rowOf(column, dictionary(views.rename)[column.field], dictionary(views.types)[column.field] ?? ""));
  const list = h("ol.column-list", rows);

  async function save() {
    const chosen = [...list.children].map((row) => row.read());
    const pairs = (part) => Object.fromEntries(chosen.filter((one) => one[part]).map((one) => [one.field, one[part]]));
    const names = chosen.filter((one) => !one.hidden).map((one) => one.shown.toLowerCase());
    const twice = chosen.find((one) => one.name && !one.hidden && names.indexOf(one.name.toLowerCase()) !== names.lastIndexOf(one.name.toLowerCase()));
    if (twice) throw new Error(`Two columns cannot both be called ${twice.name}.`);
    if (!names.length) throw new Error("Show at least one column.");
    const isMoved = chosen.some((one, at) => one.field !== columns[at].field);
    const order = isMoved ? chosen.map((one) => one.field) : views.order;
    await crawl.send("PUT", ["forms", form, "columns"], { order, hide: chosen.filter((one) => one.hidden).map((one) => one.field), rename: pairs("name"), types: pairs("type") });
    toast("The columns are saved.");
  }

  const about = h("p.muted", "The table and its downloads follow these. The records stay as the site showed them, so you can always change back.");
  return card("Columns", about, fields(list, h("button.primary", "Save"), save));
}

function rowOf({ field, heading, type, note, hidden }, given, typed) {
  const shown = h("input", { type: "checkbox", checked: !hidden, "aria-label": `Show ${heading}` });
  const name = h("input", { value: given, placeholder: given ? field : heading, maxlength: 100, "aria-label": `Name of ${heading}` });
  const choices = new Map([["", typed ? "Automatic" : `${TYPES.get(type)} (automatic)`], ...(typed ? [[typed, capital(typed)]] : []), ...TYPES]);
  const kind = h("select", { "aria-label": `Type of ${heading}` }, [...choices].map(([value, label]) => h("option", { value, selected: value === typed }, label)));
  const move = (sign, way, step) => h("button.small", { type: "button", "aria-label": `Move ${heading} ${way}`, onclick: step }, sign);
  const up = move("↑", "up", () => row.previousSibling && row.after(row.previousSibling));
  const down = move("↓", "down", () => row.nextSibling && row.before(row.nextSibling));
  const row = h("li", h("label.check", shown, h("b.clip", heading)), name, kind, h(".moves", up, down), note ? h("span.hint", `It ${note.replace(REMEDY, ". Choose its type")}.`) : null);
  return Object.assign(row, { read: () => ({ field, hidden: !shown.checked, name: name.value.trim(), shown: name.value.trim() || name.placeholder, type: kind.value }) });
}
