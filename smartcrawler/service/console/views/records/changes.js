// Every refresh with what it could not check, and the records that were new, changed or gone.

import { fill, h, part } from "../../dom.js";
import { badge, button, empty, table } from "../../widgets.js";
import { dateTime, number, sentence, valueText } from "../../words.js";
import { downloadControl } from "./downloads.js";
import { fieldList, headings, sourceLink } from "./grid.js";

const KINDS = ["new", "changed", "gone"];
const REFRESHES_AT_A_TIME = 10;

export async function changesTab(crawl, { form, refresh }) {
  const link = (query) => (form ? crawl.databaseLink(form, "changes", query) : crawl.link(["changes"], query));
  const download = await downloadControl(crawl, "changes");
  download.show({ form, refresh: refresh ?? "all" }, "Download these, oldest first");
  const nameOf = headings(form && (await crawl.get(["forms", form, "columns"])).columns);
  const refreshes = growing(crawl, "refreshes", { form, limit: REFRESHES_AT_A_TIME }, "Earlier refreshes", (items) =>
    table("Refreshes", refreshColumns(crawl, link, Number(refresh), form), items),
  );
  const changes = growing(crawl, "changes", { form, refresh, newest_first: true }, "Earlier changes", (items) =>
    items.length ? table("Changes", changeColumns(crawl, nameOf, form), items) : empty("No change was found", "That holds only for what could be checked: see above."),
  );
  const title = h(".row", h("h2", refresh ? `Changes in refresh ${refresh}` : "Changes in all refreshes"), refresh && h("a", { href: link({}) }, "Show all"));
  const cards = [h(".card.flush", refreshes), h(".card.flush", h(".toolbar.row.spread", title, download), changes)];
  const view = h(".stack");
  await crawl.keepLoaded(async () => {
    if (!crawl.now.status.refreshes) return fill(view, h(".card", notRefreshed(crawl)));
    await Promise.all([refreshes.load(), changes.load()]);
    if (!view.contains(changes)) fill(view, cards);
  });
  return view;
}

/** A listing that shows one more page at each press of a button. */
function growing(crawl, path, query, more, draw) {
  let pages = 1;
  const list = part("", ({ items, next }) => [draw(items), next && h(".pager", button("button", more, () => ((pages += 1), load())))]);

  async function load() {
    let [items, next] = [[], null];
    for (let count = 0; count < pages && (next || !count); count += 1) {
      const page = await crawl.get([path], { ...query, cursor: next });
      [items, next] = [[...items, ...page.items], page.next];
    }
    list.show({ items, next });
  }

  return Object.assign(list, { load });
}

const notRefreshed = (crawl) =>
  empty("Not refreshed yet", "A refresh asks the databases again. The records that are new, changed or gone are then listed here.", !crawl.isOver && h("a.button", { href: crawl.link(["settings"]) }, "Set a schedule"));

const refreshColumns = (crawl, link, chosen, form) => [
  ["Refresh", (one) => [h("a", { href: link({ refresh: one.refresh }), "aria-current": one.refresh === chosen && "true" }, `Refresh ${one.refresh}`), one.at && h("span.hint", dateTime(one.at))]],
  ["Found", (one) => [KINDS.map((kind) => `${number(one[kind])} ${kind}`).join(", "), one.doubtful > 0 && h("span.hint", `${number(one.doubtful)} more that an earlier run may only have missed`)]],
  ["Not checked", (one) => unchecked(crawl, one, form), "wide"],
];

function unchecked(crawl, { refresh, unchecked: gaps }, form) {
  if (crawl.isRunning && refresh === crawl.now.status.refreshes && gaps.length) return h("span.muted", "It is still running");
  const line = (gap) => h("p.unchecked", !form && [h("a", { href: crawl.databaseLink(gap.form) }, gap.name || gap.site), ": "], sentence(gap.reason));
  return gaps.length ? gaps.map(line) : h("span.muted", "Nothing: all was checked");
}

const changeColumns = (crawl, nameOf, form) => [
  ["Change", (change) => badge(change.change)],
  ["Record", (change) => [differences(change, nameOf), fieldList(change.after, nameOf)], "wide"],
  ["Source", ({ record }) => sourceLink(crawl, record, form ? "Page" : record.site)],
  ["Seen", (change) => [dateTime(change.at), h("span.hint", `Refresh ${change.refresh}`)], "number"],
];

const differences = (change, nameOf) =>
  change.differences.map((one) => h("", h("b", `${nameOf(one.field) || one.field} `), h("del", valueText(one.old)), " → ", h("ins", valueText(one.new))));
