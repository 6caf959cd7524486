// Records to search, sort and download. The address holds the whole view, so it can be shared.

import { everything } from "../../api.js";
import { fill, h, part } from "../../dom.js";
import { empty, notice, pager, table } from "../../widgets.js";
import { capital, number, valueText } from "../../words.js";
import { downloadControl } from "./downloads.js";
import { fieldNames, grid } from "./grid.js";

const PAGE = 50;
const ALL = "all";

export async function recordsTab(crawl, query) {
  const view = h(".stack");
  let sources, browser;
  await crawl.keepLoaded(async () => {
    const tables = await everything(crawl.path("tables"), {}, crawl.signal);
    if (!tables.length) return fill(view, h(".card", nothingYet(crawl)));
    if (!sources) {
      const chosen = { ...query, form: query.form ?? tables[0].form };
      browser = await browse(crawl, chosen);
      sources = part("nav.sources", (all) => sourcesOf(crawl, chosen, all));
      sources.ariaLabel = "Tables";
      fill(view, h(".browse", sources, browser));
      new ResizeObserver(() => reveal(sources)).observe(sources);
    }
    sources.show(tables);
    await browser.topUp();
  });
  return view;
}

function reveal(sources) {
  const current = sources.querySelector("[aria-current]");
  if (current) sources.scrollTo(current.offsetLeft - 40, current.offsetTop - sources.clientHeight / 2);
}

const nothingYet = (crawl) =>
  empty(
    crawl.isRunning ? "No records yet" : "No records",
    crawl.isRunning ? "They appear here as soon as the first search form answers." : "Each form says why it gave none.",
    h("a.button", { href: crawl.link(["forms"]) }, "See the forms"),
  );

function sourcesOf(crawl, { form, search }, tables) {
  const source = (id, title, hint, records) =>
    h("a", { href: crawl.link(["records"], { form: id, search }), "aria-current": id === form && "true" }, h("b.title", title), h("span.muted", number(records)), h("span.hint.clip", hint));
  const total = tables.reduce((sum, one) => sum + one.records, 0);
  return [tables.length > 1 && source(ALL, "All sites", `${tables.length} tables`, total), tables.map((one) => source(one.form, one.title || one.site, one.site, one.records))];
}

async function browse(crawl, query) {
  const { cursor, ...view } = query;
  const link = (change) => crawl.link(["records"], { ...view, ...change });
  const form = view.form === ALL ? null : view.form;
  const input = h("input", { type: "search", value: view.search, "aria-label": "Search the records", placeholder: 'Words or "a phrase"', "data-key": "search" });
  const onsubmit = (event) => (event.preventDefault(), (location.hash = link({ search: input.value.trim() })));
  const teach = h("a.button", { hidden: true }, "Teach fields");
  const download = await downloadControl(crawl, "records", { form, search: view.search, merge: !form });
  const results = part("", ({ items, next, isReading, failure }) => [
    failure && h(".toolbar", notice("bad", capital(failure))),
    items.length > 0 && (form ? sortable(crawl, items, view, link) : mixed(crawl, items)),
    isReading && h("p.toolbar.muted", { role: "status" }, "Searching…"),
    !isReading && !failure && !items.length && empty("No record matches", view.search ? "A record must have every word. Try fewer, or search all sites." : "There are no more records."),
    !isReading && pager((at) => link({ cursor: at }), cursor, next),
  ]);
  let isFull = false;
  let isBusy = false;

  /** The server bounds its work for one answer, so a page may take several. */
  async function read(isFirst) {
    let [items, next] = [[], cursor];
    isBusy = true;
    try {
      do {
        const page = await crawl.get(["records"], { ...view, form, cursor: next, limit: PAGE - items.length });
        [items, next] = [[...items, ...page.items], page.next];
        const isReading = Boolean(next) && items.length < PAGE;
        if (isFirst || !isReading) results.show({ items, next, isReading });
      } while (next && items.length < PAGE);
    } catch (error) {
      results.show({ items, failure: error.message });
    }
    [isFull, isBusy] = [Boolean(next) && items.length === PAGE, false];
    if (form && items.length) Object.assign(teach, { hidden: false, href: crawl.link(["pages", items[0].page]) });
  }

  results.show({ items: [], isReading: true });
  read(true);
  const toolbar = h(".toolbar.row", h("form", { role: "search", onsubmit }, input, h("button", "Search")), teach, download);
  // A full page stands still while the crawl runs, so that it can be read.
  return Object.assign(h(".card.flush", toolbar, results), { topUp: () => isFull || isBusy || read(false) });
}

const sourceLink = (crawl, record) => h("a", { href: crawl.link(["pages", record.page], { record: record.id }), title: "The archived page that it came from", "data-key": record.id }, "Page");

function sortable(crawl, records, { sort, descending }, link) {
  const heading = (name) => {
    const href = link({ sort: name, descending: name === sort && !descending });
    const order = name === sort && (descending ? "descending" : "ascending");
    return h("th", { scope: "col", "aria-sort": order }, h("a", { href, "data-key": `sort ${name}` }, name));
  };
  const rows = records.map((record) => record.fields);
  return grid("Records", fieldNames(rows), rows, heading, ["Source", (index) => sourceLink(crawl, records[index])]);
}

export const fieldList = (fields) =>
  Object.entries(fields).map(([name, value], index) => [index > 0 && " · ", h("span.muted", `${name} `), h("bdi", valueText(value).slice(0, 300))]);

const mixed = (crawl, records) =>
  table("Records", [["Source", (record) => sourceLink(crawl, record)], ["Site", (record) => record.site], ["Record", (record) => fieldList(record.fields), "wide"]], records);
