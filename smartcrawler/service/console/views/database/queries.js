// What a database was asked, and the site's answers from the archive.

import { areaChart } from "../../charts.js";
import { h, part } from "../../dom.js";
import { badge, button, card, empty, outside, pager, table, viewer } from "../../widgets.js";
import { counted, dateTime, number, queryText, sentence } from "../../words.js";

const QUERIES_SHOWN = 100;
const PURPOSES = {
  check: "To check that nothing was missed",
  probe: "To see what the field understands",
  impossible: "To see how the site says “nothing found”",
  control: "To see if the site still works",
};
const OUTCOMES = {
  complete: "read to the end",
  empty: "nothing found",
  counted: "all known already",
  capped: "more than it shows",
  abandoned: "rest not needed",
  repeat: "made no difference",
  "": "unfinished",
};

export async function queriesTab(crawl, { cursor, form: id }) {
  const view = part(".stack", ({ items, next }) => [
    h(
      ".card.flush",
      items.length ? table("Queries", columns(crawl), items) : empty("No queries", "Nothing has been submitted to this form."),
      pager((at) => crawl.databaseLink(id, "queries", { cursor: at }), cursor, next),
    ),
    items.length > 1 && yieldOf(items, Boolean(cursor || next)),
  ]);
  await crawl.keepLoaded(async () => view.show(await crawl.get(["forms", id, "queries"], { cursor, limit: QUERIES_SHOWN })));
  return view;
}

const asked = (query) => queryText(query.shown);

const columns = (crawl) => [
  ["Query", (query) => [asked(query), h("span.hint", [query.round > 0 && `Refresh ${query.round}`, PURPOSES[query.purpose]].filter(Boolean).join(" · "))], "wide"],
  ["Requests", (query) => number(query.pages), "number"],
  ["Rows", (query) => number(query.rows), "number"],
  ["New", (query) => number(query.new), "number"],
  ["Site's count", (query) => (query.total === null ? "–" : number(query.total)), "number"],
  ["Outcome", (query) => [badge(query.ending, OUTCOMES[query.ending]), query.message && h("span.hint", sentence(query.message))], "wide"],
  ["Answer", (query) => query.page && button("button.small", "Show", () => showAnswer(crawl, query), { "data-key": query.page, "aria-label": `Show the answer to ${asked(query)}` })],
];

async function showAnswer(crawl, query) {
  const page = await crawl.get(["pages", query.page]);
  const which = query.pages > 1 ? "Its last page" : "Its page";
  viewer(
    `The answer to ${asked(query)}`,
    h("span.hint", `${which}, as archived on ${dateTime(page.fetched_at)}, without scripts or images: `, outside(page.url)),
    h("iframe", { src: crawl.path("pages", query.page, "html"), sandbox: "allow-same-origin", title: "The archived answer" }),
    h("a", { href: crawl.link(["pages", query.page]) }, "Teach fields on this page"),
  );
}

function yieldOf(items, isPart) {
  const points = [[0, 0]];
  for (const query of items.filter((one) => one.round === items[0].round)) {
    points.push([points.at(-1)[0] + query.pages, points.at(-1)[1] + query.new]);
  }
  return card(`Records by requests spent${isPart ? ", for the queries above" : ""}`, areaChart("New records", points, (x) => counted(x, "request")));
}
