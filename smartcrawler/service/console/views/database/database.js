// One database: how complete it is, what it needs from the user, and its tabs.

import { h, part } from "../../dom.js";
import { noSuchPage, outside } from "../../widgets.js";
import { counted } from "../../words.js";
import { approval } from "../crawl/forms.js";
import { termsOf } from "../crawl/notices.js";
import { databaseStep } from "../crawl/steps.js";
import { changesTab } from "../records/changes.js";
import { columnsTab } from "../records/columns.js";
import { recordsTab } from "../records/records.js";
import { queriesTab } from "./queries.js";
import { sourceTab } from "./source.js";
import { databaseState, evidence } from "./state.js";
import { valuesTab } from "./values.js";

/** A view is `(crawl, query)`, with the database's id as `query.form`. */
const TABS = new Map([
  ["table", ["Table", recordsTab]],
  ["columns", ["Columns", columnsTab]],
  ["changes", ["Changes", changesTab]],
  ["queries", ["Queries", queriesTab]],
  ["values", ["Values and dates", valuesTab]],
  ["source", ["Source file", sourceTab]],
]);
/** The page has other controls for these. */
const OWN_STEPS = ["approve", "accept terms", "see queries"];

export async function databaseView(crawl, query, id, tab = "table") {
  if (!TABS.has(tab)) throw noSuchPage();
  const heading = part(".stack", (data) => headingOf(crawl, data));
  const load = async () => {
    const { state, options, status } = crawl.now;
    const database = await crawl.get(["forms", id]);
    heading.show({ database, state, options, walls: status.needs_you.filter((need) => !need.form && need.site === database.site) });
  };
  const [content] = await Promise.all([TABS.get(tab)[1](crawl, { ...query, form: id }), crawl.keepLoaded(load)]);
  const links = [...TABS].map(([name, [label]]) => h("a", { href: crawl.databaseLink(id, name), "aria-current": name === tab && "page" }, label));
  return [heading, h("nav.tabs.inner", { "aria-label": "This database" }, links), content];
}

function headingOf(crawl, { database, walls }) {
  const { name, site, page, records, next_step: step, same_as: original } = database;
  return [
    h(
      ".advice",
      h(
        ".about",
        h(".row", h("h2", name || site), databaseState(database), h("span.muted", counted(records, "record"), " · ", outside(page, site))),
        h("p.muted", evidence(database)),
      ),
      h(
        ".actions",
        original && h("a.button.small", { href: crawl.databaseLink(original) }, "See those records"),
        !OWN_STEPS.includes(step) && databaseStep(crawl, database),
        approval(crawl, database),
      ),
    ),
    !crawl.isOver && walls.map((need) => termsOf(crawl, need)),
  ];
}
