// One database: its heading and its tabs.

import { h, part } from "../../dom.js";
import { changesTab } from "../records/changes.js";
import { columnsTab } from "../records/columns.js";
import { recordsTab } from "../records/records.js";
import { queriesTab } from "./queries.js";

/** A view is `(crawl, query)`, with the database's id as `query.form`. */
const TABS = new Map([
  ["table", ["Table", recordsTab]],
  ["columns", ["Columns", columnsTab]],
  ["changes", ["Changes", changesTab]],
  ["queries", ["Queries", queriesTab]],
]);

export async function databaseView(crawl, query, id, tab = "table") {
  if (!TABS.has(tab)) throw Object.assign(new Error("There is no such page."), { status: 404 });
  const heading = part(".stack", (database) => h("h2", database.name));
  await crawl.keepLoaded(async () => heading.show(await crawl.get(["forms", id])));
  const links = [...TABS].map(([name, [label]]) => h("a", { href: crawl.databaseLink(id, name), "aria-current": name === tab && "page" }, label));
  return [heading, h("nav.tabs", { "aria-label": "This database" }, links), await TABS.get(tab)[1](crawl, { ...query, form: id })];
}
