// A crawl at a glance: what needs the user, its databases, and its progress.

import { areaChart, barChart, sparkline } from "../../charts.js";
import { h, part } from "../../dom.js";
import { coverage, empty, pager, table } from "../../widgets.js";
import { clock, duration, number, sentence } from "../../words.js";
import { databaseState, evidence } from "../database/state.js";
import { advice, noticesOf } from "./notices.js";
import { databaseStep, stepButton } from "./steps.js";

const TILES = [["records", "Records", "accent"], ["forms", "Search forms", "violet"], ["sites", "Sites visited", "live"], ["requests", "Requests", "plain"]];
const DATABASES_SHOWN = 25;
const MOST_LINES = 8;

export async function overviewTab(crawl, { cursor }) {
  const notices = part(".stack", () => noticesOf(crawl));
  const tiles = part(".tiles", tilesOf);
  const databases = part("section.card.flush", (data) => databasesOf(crawl, cursor, data));
  const missed = part("section.card", ({ sites }) => nearMissesOf(crawl, sites));
  const growth = part("section.card", growthOf);
  const activity = part("section.card", activityOf);
  const funnel = part("section.card", funnelOf);
  crawl.watch(({ state, ending, options, status, timeline, doing, log, next_run_at: next }) => {
    notices.show([state, ending, options, next, status.needs_you, status.forms_on_hold, status.why_no_records]);
    tiles.show(timeline);
    const isTold = ({ site }) => state === "finished" && status.why_no_records.some((cause) => cause.site === site);
    missed.show({ state, sites: status.near_misses.filter((one) => !isTold(one)) });
    growth.show(timeline);
    funnel.show(status);
    activity.show({ doing, log, stopped: crawl.isRunning ? "" : status.stop_reason });
  });
  await crawl.keepLoaded(async () => {
    const { state, options, status } = crawl.now;
    const counts = ["complete", "partial", "unknown"].filter((kind) => status[kind]).map((kind) => `${number(status[kind])} ${kind}`);
    databases.show({ ...(await crawl.get(["databases"], { cursor, limit: DATABASES_SHOWN })), counts, state, options });
  });
  return [notices, tiles, databases, missed, h(".columns", growth, funnel), activity];
}

function databasesOf(crawl, cursor, { items, next, counts, state }) {
  if (!items.length) {
    return state !== "finished" && empty("No databases yet", crawl.isRunning ? "Each is listed here as soon as its search is found." : "The crawl stopped before it found one.");
  }
  const columns = [
    ["Database", (one) => [h("a", { href: crawl.databaseLink(one.id, one.records ? "table" : "queries") }, h("b", one.name)), h("span.hint", one.site)], "wide"],
    ["Records", coverage],
    ["How complete", (one) => [databaseState(one), h("span.hint", evidence(one))], "wide"],
    ["Next", (one) => databaseStep(crawl, one) || (one.records > 0 && h("a.button.small", { href: crawl.databaseLink(one.id) }, "Open the table"))],
  ];
  return [
    h(".toolbar.row.spread", h("h2", "Databases"), !crawl.isRunning && h("span.muted", counts.join(", "))),
    table("Databases", columns, items),
    pager((at) => crawl.link(["overview"], { cursor: at }), cursor, next),
  ];
}

function nearMissesOf(crawl, sites) {
  const line = ({ site, title, reason }) => advice([h("b", title || site), title && ` ${site}`], sentence(reason), stepButton(crawl, { step: "mark relevant", site }));
  const more = sites.length > MOST_LINES && h("a", { href: crawl.link(["sites"]) }, "See them all among the sites");
  return sites.length > 0 && [h("h2", "Nearly on the topic, and not harvested"), sites.slice(0, MOST_LINES).map(line), more];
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

function funnelOf(status) {
  const steps = [["Found", "found"], ["Visited", "visited"], ["On the topic", "relevant"], ["With a search form", "deep"]];
  return [h("h2", "Sites"), h(".live", barChart(steps.map(([label, name]) => [label, status[`sites_${name}`]])))];
}

function activityOf({ doing, log, stopped }) {
  const line = (when, text, isWarning) => h("li", h("span.muted", when), h(isWarning ? "span.warn" : "span", text));
  const now = Object.entries(doing).slice(0, MOST_LINES / 2).map(([site, work]) => line(h("span.badge.live", "Now"), `${site}: ${work}`));
  const past = log.toReversed().map((entry) => line(clock(entry.at), sentence(entry.message), entry.level !== "info"));
  const lines = [...now, ...past].slice(0, MOST_LINES);
  return [h("h2", "Activity"), lines.length ? h("ul.lines", lines) : h("p.muted", stopped ? sentence(`Stopped: ${stopped}.`) : "Starting…")];
}
