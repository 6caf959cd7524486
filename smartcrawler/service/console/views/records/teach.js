// An archived page, and teaching by pointing at it.

import { send } from "../../api.js";
import { fill, h } from "../../dom.js";
import { button, card, check, empty, notice, outside, toast } from "../../widgets.js";
import { capital, counted, dateTime, queryText } from "../../words.js";
import { columnOf, examplesOf, recordAround, renamings } from "./examples.js";
import { fieldNames, grid } from "./grid.js";
import { pointablePage, textOf } from "./pointing.js";

const PREVIEW_AFTER = 250;

export async function teachTab(crawl, { record }, id) {
  const page = await crawl.get(["pages", id]);
  const records = page.records.map((one) => one.fields);
  const kept = new Set(fieldNames(records));
  const picks = [];
  const wanted = records[page.records.findIndex((one) => one.id === record)] ?? records[0];
  const isStart = (node) => columnOf({ record: wanted, value: textOf(node) }) !== undefined && recordAround(node, records) === wanted;
  const shown = pointablePage(crawl.path("pages", id, "html"), add, isStart);
  const [pickList, columnList, preview] = [h(".stack"), h(".stack"), h(".card.flush.preview", { "aria-live": "polite" })];
  const apply = button("button.primary", "Apply to the archive", applyLesson, { disabled: true });
  let asking = new AbortController();

  function add(node) {
    const pick = picks.find((one) => one.node === node) ?? { node, value: textOf(node), record: recordAround(node, records) };
    if (!picks.includes(pick)) {
      const column = columnOf(pick);
      pick.name = renamings(picks).get(column) ?? column ?? `Field ${picks.length + 1}`;
      pick.row = pickRow(pick, changed, remove, shown.focus);
      picks.push(pick);
      pickList.append(pick.row);
      changed();
    }
    pick.row.querySelector("input").focus();
    pick.row.querySelector("input").select();
  }

  function remove(pick) {
    picks.splice(picks.indexOf(pick), 1);
    pick.row.remove();
    shown.focus();
    changed();
  }

  /** With nothing picked, leaving a column out is a lesson too. */
  function lesson() {
    const isTrimmed = !picks.length && kept.size > 0 && kept.size < fieldNames(records).length;
    const trimmed = (fields) => Object.fromEntries(Object.entries(fields).filter(([name]) => kept.has(name)));
    return { examples: isTrimmed ? records.slice(0, 3).map(trimmed) : examplesOf(picks, kept) };
  }

  async function changed() {
    asking.abort();
    const { signal } = (asking = new AbortController());
    shown.show(picks);
    showColumns();
    apply.disabled = true;
    if (!lesson().examples.length) return showTable("Records on this page, as they are read now", fieldNames(records), records);
    await new Promise((resolve) => setTimeout(resolve, PREVIEW_AFTER));
    try {
      const found = await send("POST", crawl.path("pages", id, "preview"), lesson(), signal);
      showTable("With what you have taught", found.fields, found.records, found.warnings);
      apply.disabled = !found.records.length;
    } catch (error) {
      const advice = " Correct the value, point at it in another record, or leave out a current column.";
      if (!signal.aborted) fill(preview, h(".toolbar", notice("bad", `${capital(error.message.replace(/^page 1: /, ""))}.`, advice)));
    }
  }

  function showColumns() {
    const renamed = renamings(picks);
    const names = fieldNames(records).filter((name) => !renamed.has(name));
    const toggle = (name) => ({ target }) => (target.checked ? kept.add(name) : kept.delete(name), changed());
    const boxes = names.map((name) => check(name, { checked: kept.has(name), onchange: toggle(name), "data-key": `keep ${name}` }));
    fill(columnList, names.length > 0 && [h("h3", "Current columns to keep"), h(".row", boxes)]);
  }

  function showTable(title, names, rows, warnings = []) {
    const heading = (name) => h(picks.some((pick) => pick.name === name) ? "th.taught" : "th", { scope: "col" }, name);
    fill(
      preview,
      h(".toolbar.row.spread", h("h2", title), h("span.muted", counted(rows.length, "record"))),
      warnings.map((warning) => h(".toolbar", notice("warn", warning))),
      rows.length ? grid("Extracted records", names, rows, heading) : empty("No records on this page", "Point at the values of one record to teach them."),
    );
  }

  async function applyLesson() {
    const applied = await crawl.send("POST", ["pages", id, "teach"], lesson());
    toast(`The archive of ${applied.site} was read again: ${counted(applied.records, "record")}.`);
    location.hash = crawl.link(["records"], { form: page.form });
  }

  changed();
  const source = h(".toolbar", h("h2", "Archived page"), h("span.hint", outside(page.url), ` · ${queryText(page.query)} · ${dateTime(page.fetched_at)}`));
  const help = h("p", "Click a value on the page, and name it.", h("span.hint", "Arrow keys and Enter work too. If the table below is wrong, point at the same field in another record."));
  return [h(".teach", h(".card.flush", source, shown.element), card("Teach by pointing", help, pickList, columnList, apply)), preview];
}

function pickRow(pick, changed, remove, back) {
  const input = (property, label) =>
    h("input", {
      value: pick[property],
      "aria-label": label,
      oninput: ({ target }) => ((pick[property] = target.value.trim()), changed()),
      onkeydown: ({ key }) => key === "Enter" && back(),
    });
  const value = input("value", "Its value, which you can shorten");
  // The sandbox keeps a link's address behind a "#".
  const address = pick.node.parentElement.closest("a[href]")?.getAttribute("href").slice(1);
  const onchange = ({ target }) => ((pick.value = value.value = target.checked ? address : textOf(pick.node)), changed());
  const drop = h("button.small", { type: "button", "aria-label": "Remove this value", onclick: () => remove(pick) }, "✕");
  return h(".pick", input("name", "Field name"), value, drop, address ? check("Take the link's address", { onchange }) : null);
}
