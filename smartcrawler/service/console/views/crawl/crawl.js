// The frame around one crawl's views: its heading, actions and tabs, kept live.

import { crawlPath, get } from "../../api.js";
import { h, part } from "../../dom.js";
import { badge, button, chips, noSuchPage, notice, stateBadge } from "../../widgets.js";
import { capital, number, sentence } from "../../words.js";
import { databaseView } from "../database/database.js";
import { changesTab } from "../records/changes.js";
import { recordsTab } from "../records/records.js";
import { teachTab } from "../records/teach.js";
import { formsTab } from "./forms.js";
import { LiveCrawl } from "./live.js";
import { overviewTab } from "./overview.js";
import { settingsTab } from "./settings.js";
import { sitesTab } from "./sites.js";
import { askForSites } from "./steps.js";

const TABS = new Map(
  Object.entries({ overview: overviewTab, sites: sitesTab, forms: formsTab, records: recordsTab, changes: changesTab, settings: settingsTab }),
);
const DETAILS = new Map([["databases", databaseView], ["pages", teachTab]]);
const KEYWORDS_SHOWN = 8;

export async function crawlView({ parts: [name, tab = "overview", id, ...rest], query, signal }) {
  const view = (id ? DETAILS : TABS).get(tab);
  if (!name || !view) throw noSuchPage();
  const [now, server] = await Promise.all([get(crawlPath(name), {}, signal), get("api/server", {}, signal)]);
  const crawl = new LiveCrawl(name, now, server, signal);
  const heading = part(".stack", (data) => headingOf(crawl, data));
  const tabs = part("nav.tabs", (totals) => tabsOf(crawl, tab, totals));
  tabs.ariaLabel = "This crawl";
  crawl.watch(({ state, ending, topic, totals, error, status, next_run_at: next }) => {
    const needsYou = status.needs_you.length > 0 && ending !== "needs you" && !crawl.isOver;
    heading.show({ state, ending, topic: tab === "overview" ? topic : [], error, needsYou, isScheduled: Boolean(next), trouble: crawl.trouble });
    tabs.show(totals);
  });
  const content = await view(crawl, query, id, ...rest);
  crawl.listen();
  return [heading, tabs, content];
}

function headingOf(crawl, { state, ending, topic, error, needsYou, isScheduled, trouble }) {
  const act = (selector, label, verb) => button(selector, label, () => crawl.send("POST", [verb]), { "data-key": verb === "refresh" ? verb : "state" });
  return [
    h(
      ".row.spread",
      h(".row", h("h1", crawl.name), h("span", { role: "status" }, stateBadge({ state, ending })), needsYou && h("a", { href: crawl.link(["overview"]) }, badge("needs you"))),
      h(
        ".actions",
        h("a.button", { href: crawl.path("report"), target: "_blank" }, "Report"),
        !crawl.isOver && button("button", "Add sites", () => askForSites(crawl)),
        state === "finished" && act("button", "Refresh now", "refresh"),
        (crawl.isRunning || isScheduled) && act("button", "Pause", "pause"),
        ["paused", "failed"].includes(state) && act("button.primary", "Resume", "resume"),
      ),
    ),
    topic.length > 0 && chips(topic, KEYWORDS_SHOWN),
    [trouble, error].filter(Boolean).map((message) => notice("bad", sentence(message))),
  ];
}

function tabsOf(crawl, current, totals) {
  return [...TABS.keys()].map((tab) =>
    h("a", { href: crawl.link([tab]), "aria-current": tab === current && "page" }, capital(tab), totals[tab] ? h("small", number(totals[tab])) : null),
  );
}
