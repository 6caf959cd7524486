// An archived page, and teaching fields by pointing at it.

import { address, send } from "../../api.js";
import { fill, h } from "../../dom.js";
import { button, card, check, empty, notice, outside } from "../../widgets.js";
import { capital, counted, dateTime, queryText } from "../../words.js";
import { examplesOf, isSamePlace, recordFinder } from "./examples.js";
import { cells, headings, scrolling } from "./grid.js";
import { effectOf, isLoss } from "./lessons.js";
import { columnNamed, pickRow } from "./picks.js";
import { pointablePage, textOf } from "./pointing.js";

const PREVIEW_AFTER = 250;
const OUTSIDE = "That value is in none of the records. If the rows were not found rightly, tick “Read the list anew”.";

export async function teachTab(crawl, { record }, id) {
  const page = await crawl.get(["pages", id]);
  const { columns } = await crawl.get(["forms", page.form, "columns"]);
  const [nameOf, recordOf, picks] = [headings(columns), recordFinder(page.records), []];
  const wanted = page.records.find((one) => one.id === record) ?? page.records[0];
  const isStart = (node) => Boolean(wanted?.texts.includes(textOf(node))) && recordOf(node) === wanted;
  const shown = pointablePage(crawl.path("pages", id, "html"), pointAt, isStart);
  const [pickList, outcome, preview] = [h(".stack"), h(".stack", { "aria-live": "polite" }), h(".card.flush.preview")];
  const anew = check("Read the list anew", { onchange: changed }, "If rows are missed or cut wrongly. Point at every field of two records: the table then has only those columns.");
  const replaces = () => !page.records.length || anew.control.checked;
  let asking = new AbortController();

  function pointAt(node) {
    const known = picks.find((pick) => pick.node === node);
    if (known) return known.row.edit();
    const own = recordOf(node);
    const alike = picks.find((pick) => (!own || pick.record !== own) && isSamePlace(pick.node, node));
    add({ node, record: own, name: alike?.name ?? "", corrects: alike?.corrects });
  }

  function add(given) {
    const pick = { name: "", value: textOf(given.node), ...given };
    pick.row = pickRow(pick, columns, { change: changed, remove, split: ({ node, record }) => add({ node, record }), done: shown.focus });
    picks.push(pick);
    pickList.append(pick.row);
    pick.row.edit();
    changed();
  }

  function remove(pick) {
    picks.splice(picks.indexOf(pick), 1);
    pick.row.remove();
    shown.focus();
    changed();
  }

  function obstacle() {
    if (picks.some((pick) => !pick.name || !pick.value)) return "Give each value a name.";
    if (replaces()) return null;
    if (picks.some((pick) => !pick.record)) return OUTSIDE;
    const clash = picks.find((pick) => !pick.corrects && columnNamed(columns, pick.name));
    return clash && `There is already a column “${clash.name}”. Choose another name, or tick that you are correcting it.`;
  }

  async function changed() {
    asking.abort();
    const { signal } = (asking = new AbortController());
    shown.show(picks);
    fill(outcome, obstacle() && h("p.muted", obstacle()));
    if (!picks.length) showTable("Records on this page, as they are read now", page.records.map((one) => one.fields));
    if (!picks.length || obstacle()) return;
    const lesson = { ...examplesOf(picks), correct: picks.filter((pick) => pick.corrects).map((pick) => pick.name), replace: replaces() };
    await new Promise((resolve) => setTimeout(resolve, PREVIEW_AFTER));
    try {
      const found = await send("POST", crawl.path("pages", id, "preview"), lesson, signal);
      showTable("With what you have taught", found.records, found.taught);
      const doubts = found.warnings.map((warning) => notice("warn", warning));
      fill(outcome, doubts, button("button.primary", "Try it on the whole table", () => tryOut(lesson, doubts, signal), { "data-key": "go on" }));
    } catch (error) {
      if (!signal.aborted) fill(outcome, notice("bad", `${capital(error.message.replace(/^page 1: /, ""))}.`));
    }
  }

  async function tryOut(lesson, doubts, signal) {
    const effect = await send("POST", address(crawl.path("pages", id, "teach"), { dry_run: true }), lesson, signal);
    const apply = button(isLoss(effect) ? "button.primary.danger" : "button.primary", "Apply", () => applyLesson(lesson), { "data-key": "go on" });
    fill(outcome, doubts, effectOf(crawl, effect, nameOf), apply, h("span.hint", "The site is not asked again, and you can undo it."));
  }

  async function applyLesson(lesson) {
    await crawl.send("POST", ["pages", id, "teach"], lesson);
    const [latest] = (await crawl.get(["forms", page.form, "lessons"])).items;
    location.hash = crawl.databaseLink(page.form, "table", { taught: latest.number });
  }

  function showTable(title, rows, taught = []) {
    const names = [...new Set([...taught, ...rows.flatMap(Object.keys).filter(nameOf)])];
    const head = h("tr", names.map((name) => h(taught.includes(name) ? "th.taught" : "th", { scope: "col" }, nameOf(name) || name)));
    const body = rows.map((row) => h("tr", cells(names.map((field) => ({ field })), row)));
    fill(
      preview,
      h(".toolbar.row.spread", h("h2", title), h("span.muted", counted(rows.length, "record"))),
      rows.length ? scrolling("Extracted records", h("table.grid", h("thead", head), h("tbody", body))) : empty("No records were read on this page", "If it has some, point at the values of two of them."),
    );
  }

  changed();
  const help = h("p", "Click a value on the page and name it. You can shorten it.", h("span.hint", "Arrow keys and Enter work too. If a row below is wrong, point at the same field in that record."));
  const rename = h("span.hint", "To rename or hide a column, go to ", h("a", { href: crawl.databaseLink(page.form, "columns") }, "Columns"), ".");
  const more = page.layout === "list" && page.records.length > 0 && anew;
  return [h(".teach", h(".card.flush", sourceOf(crawl, page, wanted), shown.element), card("Teach by pointing", help, pickList, outcome, h(".aside", more, rename))), preview];
}

function sourceOf(crawl, page, record) {
  const isOwn = page.layout === "own page";
  const other = record && (isOwn ? record.page : record.own_page);
  return h(
    ".toolbar.row.spread",
    h(".source", h("h2", isOwn ? "A record's own page" : "Archived page"), h("span.hint", outside(page.url), !isOwn && ` · ${queryText(page.query)}`, ` · ${dateTime(page.fetched_at)}`)),
    h(
      ".actions",
      other && h("a.button.small", { href: crawl.link(["pages", other], { record: record.id }) }, isOwn ? "Its list of results" : "The record's own page"),
      h("a.button.small", { href: crawl.databaseLink(page.form) }, "The table"),
    ),
  );
}
