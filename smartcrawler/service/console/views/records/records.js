// Records to search, filter, sort and download. The address holds the whole view, so it can be shared.

import { everything } from "../../api.js";
import { fill, h } from "../../dom.js";
import { empty, notice, table } from "../../widgets.js";
import { capital, counted, number } from "../../words.js";
import { downloadControl } from "./downloads.js";
import { fieldList, sourceLink } from "./grid.js";
import { latestLesson } from "./lessons.js";
import { FILTER, recordTable } from "./table.js";

const PAGE = 50;
const AFTER_TYPING = 250;
/** How far each table was scrolled, for the way back from a record's page. */
const places = new Map();

/** With `form` it is one database's table, and without it a search through them all. */
export async function recordsTab(crawl, { form, taught, ...view }) {
  const [content, lesson] = [h(".stack"), h(".stack")];
  let browser;
  await crawl.keepLoaded(async () => {
    const shape = form ? await crawl.get(["forms", form, "columns"], { list: view.list }) : null;
    const names = form ? null : new Map((await everything(crawl.path("tables"), {}, crawl.signal)).map((one) => [one.form, one.name]));
    if (!(shape?.columns.length ?? names.size)) return void fill(content, (browser = null), h(".card", nothingYet(crawl)));
    if (!browser) fill(content, (browser = await browse(crawl, form, view)));
    await browser.load(shape, names);
    if (taught) fill(lesson, await latestLesson(crawl, form, Number(taught)));
  });
  return [lesson, content];
}

const nothingYet = (crawl) =>
  crawl.isRunning ? empty("No records yet", "They appear here as soon as a search answers.") : empty("No records", "The overview says why.", h("a.button", { href: crawl.link(["overview"]) }, "See why"));

async function browse(crawl, form, view) {
  const link = (query) => (form ? crawl.databaseLink(form, "table", query) : crawl.link(["records"], query));
  const search = h("input", { type: "search", value: view.search, "aria-label": "Search the records", placeholder: 'Search for words or "a phrase"', oninput: () => change({ search: search.value.trim() }, true) });
  const onsubmit = (event) => (event.preventDefault(), change({ search: search.value.trim() }));
  const teach = h("a.button", { hidden: true }, "Teach fields");
  const download = await downloadControl(crawl, "records");
  const [lists, failure, rows, nothing, clear, count] = [h("nav.lists", { "aria-label": "Lists" }), h(""), h(".rows"), h(""), h("span"), h("span", { role: "status" })];
  const turn = (label, by) => h("button", { type: "button", onclick: () => change({ offset: offset() + by || null }) }, label);
  const [back, next] = [turn("Previous", -PAGE), turn("Next", PAGE)];
  const offset = () => Math.max(0, Math.floor(Number(view.offset) / PAGE) * PAGE || 0);
  let grid, layout, timer, latest, drawn;

  /** The page is not drawn anew, so nothing on it moves. */
  function change(part, isTyped) {
    view = { ...view, offset: null, ...part };
    history[isTyped ? "replaceState" : "pushState"](null, "", link(view));
    rows.style.minHeight = `${rows.offsetHeight}px`;
    clearTimeout(timer);
    timer = setTimeout(() => read().then(() => rows.firstChild?.scrollTo({ top: 0 })), isTyped ? AFTER_TYPING : 0);
  }

  async function read() {
    const filter = Object.entries(view).filter(([key, text]) => key.startsWith(FILTER) && text).map(([key, text]) => `${key.slice(FILTER.length)}:${text}`);
    const wanted = (latest = { form, list: form && (view.list ?? 0), search: view.search, filter, sort: view.sort, descending: view.descending });
    let [page, problem] = [{ items: [], matches: 0 }, null];
    try {
      page = await crawl.get(["records"], { ...wanted, offset: offset(), limit: PAGE });
    } catch (error) {
      problem = error.message;
    }
    if (wanted !== latest || drawn === (drawn = JSON.stringify([wanted, page, problem]))) return;
    const { items, matches } = page;
    const isNarrowed = Boolean(view.search || filter.length);
    grid.show(items, view);
    fill(failure, problem && h(".toolbar", notice("bad", capital(problem))));
    fill(nothing, !items.length && !problem && empty("No record matches", "A record must have every word, and pass every filter."));
    fill(count, items.length > 0 && `${number(offset() + 1)}–${number(offset() + items.length)} of `, isNarrowed ? `${number(matches)} ${matches === 1 ? "match" : "matches"}` : counted(matches, "record"), !form && matches > 0 && h("span.hint", "A download has these tables in one, with the columns that match joined."));
    fill(clear, (isNarrowed || problem) && h("a", { href: link({ list: view.list }) }, "Show all"));
    [back.disabled, next.disabled] = [!offset(), !page.next];
    download.show({ ...wanted, merge: !form }, matches > 1 ? `Download ${isNarrowed ? "these" : "all"} ${number(matches)}` : "Download");
    download.inert = !matches;
    if (form && items.length) Object.assign(teach, { hidden: false, href: crawl.link(["pages", items[0].page], { record: items[0].id }) });
  }

  async function load(shape, names) {
    const columns = shape?.columns.filter((column) => !column.hidden);
    // Widths are not compared, since they would creep while the crawl runs.
    const now = JSON.stringify(columns?.map(({ field, heading, type }) => [field, heading, type]) ?? [...names]);
    if (now !== layout) {
      [layout, drawn, grid] = [now, null, shape ? recordTable(crawl, columns, view, change) : mixed(crawl, names)];
      fill(rows, grid.element);
      rememberPlace(grid.element, () => `${form} ${view.list}`, () => link(view));
    }
    const tab = (name, at) => h("a", { href: link({ list: at || null }), "aria-current": at === Number(view.list ?? 0) && "true" }, name || "Main list");
    fill(lists, shape?.lists.length > 1 && shape.lists.map(tab));
    await read();
  }

  const toolbar = h(".toolbar.row", h("form", { role: "search", onsubmit }, search), teach, download);
  const pages = h(".pages", h(".row", count, clear), h("nav.actions", { "aria-label": "Pages" }, back, next));
  return Object.assign(h(".card.flush.records", lists, toolbar, pages, failure, h(".results", rows, nothing)), { load });
}

function rememberPlace(element, table, view) {
  const { left, top, at } = places.get(table()) ?? {};
  const once = new ResizeObserver(() => element.offsetWidth && (once.disconnect(), element.scrollTo(left ?? 0, at === view() ? top : 0)));
  once.observe(element);
  element.addEventListener("scroll", () => places.set(table(), { left: element.scrollLeft, top: element.scrollTop, at: view() }));
}

function mixed(crawl, names) {
  const element = h("");
  const columns = [
    ["Source", (record) => sourceLink(crawl, record)],
    ["Database", (record) => h("a", { href: crawl.databaseLink(record.form) }, names.get(record.form) ?? record.site)],
    ["Record", (record) => fieldList(record.fields), "wide"],
  ];
  return { element, show: (records) => fill(element, records.length > 0 && table("Records", columns, records)) };
}
