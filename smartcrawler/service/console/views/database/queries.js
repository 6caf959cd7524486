// One form: its verdict, coverage and queries, and what it needs from the user.

import { areaChart } from "../../charts.js";
import { h, part } from "../../dom.js";
import { badge, button, card, chips, coverage, empty, notice, outside, pager, table } from "../../widgets.js";
import { counted, number, queryText } from "../../words.js";
import { approval, reason, verdict } from "../crawl/forms.js";
import { askForValues, valuesOfForm } from "./values.js";

const QUERIES_SHOWN = 100;

export async function queriesTab(crawl, { cursor, form: id }) {
  const load = async () => {
    const [form, fields, queries, pages] = await Promise.all([
      crawl.get(["forms", id]),
      crawl.get(["forms", id, "fields"]),
      crawl.get(["forms", id, "queries"], { cursor, limit: QUERIES_SHOWN }),
      crawl.get(["forms", id, "pages"], { limit: 1 }),
    ]);
    view.show({ form, fields, queries, page: pages.items[0], given: crawl.now.options.values, state: crawl.now.state });
  };
  const view = part(".stack", ({ form, fields, queries, page, given }) => [
    form.status.startsWith("needs") && notice("warn", h("b", "This form needs you. "), reason(form)),
    h(".columns", about(crawl, form, fields, page, load), h(".stack", valuesOfForm(crawl, form, fields, given), yieldOf(queries, cursor))),
    h(
      ".card.flush",
      queries.items.length ? table("Queries", COLUMNS, queries.items) : empty("No queries", "Nothing has been submitted to this form."),
      pager((at) => crawl.databaseLink(id, "queries", { cursor: at }), cursor, queries.next),
    ),
  ]);
  await crawl.keepLoaded(load);
  return view;
}

const COLUMNS = [
  ["Query", (query) => [queryText(query.values), query.round > 0 && h("span.hint", `Refresh ${query.round}`)], "wide"],
  ["Requests", (query) => number(query.pages), "number"],
  ["Rows", (query) => number(query.rows), "number"],
  ["New", (query) => number(query.new), "number"],
  ["Site's count", (query) => (query.total === null ? "–" : number(query.total)), "number"],
  ["Ending", (query) => [badge(query.ending || "unfinished"), query.message && h("span.hint", query.message)]],
];

function about(crawl, form, fields, page, reload) {
  const facts = [
    ["Status", [badge(form.status), " ", reason(form)]],
    ["Why", form.reasons.length ? form.reasons.join("; ") : "–"],
    ["Page", outside(form.page)],
    ["Sends to", h("code", `${form.method} ${form.action}`)],
    ["Fields", chips(form.fields)],
    ["Records", coverage(form)],
    ["Complete?", form.completeness ? [badge(form.completeness), " ", form.evidence] : "–"],
  ];
  return card(
    verdict(form),
    h("dl.facts", facts.map(([name, value]) => [h("dt", name), h("dd", value)])),
    h(
      ".actions",
      approval(crawl, form, reload, { canStop: true }),
      form.records > 0 && h("a.button.small", { href: crawl.link(["records"], { form: form.id }) }, "See the records"),
      page && h("a.button.small", { href: crawl.link(["pages", page.id]) }, "Teach its fields"),
      fields.length > 0 && crawl.now.state !== "cancelled" && button("button.small", "Give values to try", () => askForValues(crawl, form, fields)),
    ),
  );
}

function yieldOf({ items, next }, cursor) {
  const points = [[0, 0]];
  for (const query of items.filter((one) => one.round === items[0].round)) {
    points.push([points.at(-1)[0] + query.pages, points.at(-1)[1] + query.new]);
  }
  const chart = items.length ? areaChart("New records", points, (x) => counted(x, "request")) : h("p.muted", "The curve is drawn as queries are asked.");
  return card(`Records by requests spent${cursor || next ? ", for the queries below" : ""}`, chart);
}
