// A crawl's progress: totals, charts, what needs the user, and what it is doing.

import { areaChart, barChart, sparkline } from "../../charts.js";
import { h, part } from "../../dom.js";
import { button, notice, outside } from "../../widgets.js";
import { capital, clock, counted, dateTime, duration, number } from "../../words.js";

const TILES = [["sites", "Sites visited", "live"], ["forms", "Search forms", "violet"], ["records", "Records", "accent"], ["requests", "Requests", "plain"]];
const MOST_BARS = 6;
const MOST_LINES = 8;
const MOST_NEEDS = 4;

export async function overviewTab(crawl) {
  const notices = part(".stack", (data) => noticesOf(crawl, data));
  const tiles = part(".tiles", tilesOf);
  const growth = part("section.card", growthOf);
  const largest = part("section.card", (tables) => largestOf(crawl, tables));
  const activity = part("section.card", activityOf);
  const funnel = part("section.card", funnelOf);
  crawl.watch(({ state, status, timeline, doing, log, next_run_at: next }) => {
    notices.show({ state, next, needs: status.needs_you, unreached: status.nothing_reached });
    tiles.show(timeline);
    growth.show(timeline);
    funnel.show(status);
    activity.show({ doing, log, stopped: crawl.isRunning ? "" : status.stop_reason });
  });
  await crawl.keepLoaded(async () => largest.show((await crawl.get(["tables"], { limit: MOST_BARS })).items));
  return [notices, tiles, h(".columns", growth, largest, activity, funnel)];
}

function noticesOf(crawl, { state, next, needs: all, unreached }) {
  const needs = all.filter((need) => need.form);
  const waiting = state === "finished" ? "The next refresh is at" : "The sites that are left asked for a rest. It goes on at";
  return [
    unreached && state === "finished" && notice("bad", h("b", "No seed could be crawled. "), unreached),
    state === "queued" && notice("plain", "It starts when one of the running crawls ends or is paused."),
    next && notice("plain", `${waiting} ${dateTime(next)}.`),
    all.filter((need) => !need.form).slice(0, MOST_NEEDS).map((need) => termsOf(crawl, need)),
    needs.length > 0 &&
      notice(
        "warn",
        h(".row.spread", h("b", `${counted(needs.length, "form")} ${needs.length === 1 ? "needs" : "need"} you`), h("a", { href: crawl.link(["forms"]) }, "See the forms")),
        h("ul", needs.slice(0, MOST_NEEDS).map((need) => h("li", `${need.site}: ${need.reason}`))),
      ),
  ];
}

function termsOf(crawl, { site, page, reason, terms }) {
  const heading = h("p", h("b", `${site} needs you. `), `${capital(reason)}.`);
  if (!terms) return notice("warn", heading);
  const accept = () => crawl.send("POST", ["terms", terms.id, "accept"]);
  return notice(
    "warn",
    heading,
    h("blockquote", { tabIndex: 0, "aria-label": "The terms" }, terms.text.split("\n").map((line) => h("p", line))),
    h(".row", button("button.small.primary", "Accept these terms", accept, { "data-key": terms.id }), h("span", `This presses “${terms.button}” in your name, on `, outside(page), ".")),
  );
}

const series = (timeline, name) => timeline.map((point) => [point.seconds, point[name]]);

const tilesOf = (timeline) =>
  TILES.map(([name, label, tone]) =>
    h(`.card.tile.${tone}`, h("span.muted", label), h("b", { "data-total": name }, number(timeline.at(-1)[name])), sparkline(series(timeline, name))),
  );

const growthOf = (timeline) => [
  h("h2", "Records over running time"),
  timeline.at(-1).seconds ? areaChart("Records", series(timeline, "records"), duration) : h("p.muted", "The line is drawn while the crawl runs on this server."),
];

function largestOf(crawl, tables) {
  const bar = (table) => [h("a", { href: crawl.link(["records"], { form: table.form }) }, table.title || table.site), table.records];
  return [h("h2", "Largest tables"), tables.length ? barChart(tables.map(bar)) : h("p.muted", "No records yet. They come once a search form is found and submitted.")];
}

function funnelOf(status) {
  const steps = [["Found", "found"], ["Visited", "visited"], ["On the topic", "relevant"], ["With a search form", "deep"]];
  return [h("h2", "Sites"), h(".live", barChart(steps.map(([label, name]) => [label, status[`sites_${name}`]])))];
}

function activityOf({ doing, log, stopped }) {
  const line = (when, text, isWarning) => h("li", h("span.muted", when), h(isWarning ? "span.warn" : "span", text));
  const now = Object.entries(doing).slice(0, MOST_LINES / 2).map(([site, work]) => line(h("span.badge.live", "Now"), `${site}: ${work}`));
  const past = log.toReversed().map((entry) => line(clock(entry.at), capital(entry.message), entry.level !== "info"));
  const lines = [...now, ...past].slice(0, MOST_LINES);
  return [h("h2", "Activity"), lines.length ? h("ul.lines", lines) : h("p.muted", stopped ? `Stopped: ${stopped}.` : "Starting…")];
}
