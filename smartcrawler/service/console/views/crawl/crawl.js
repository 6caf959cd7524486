// The frame around one crawl's views: its heading, actions and tabs, kept live.

import { crawlPath, get, send } from "../../api.js";
import { h, part } from "../../dom.js";
import { badge, button, chips, dialog, field, notice, route, toast } from "../../widgets.js";
import { capital, number } from "../../words.js";
import { changesTab } from "../records/changes.js";
import { databaseView } from "../database/database.js";
import { formsTab } from "./forms.js";
import { seedBox, tellLeftOut } from "../new-crawl.js";
import { overviewTab } from "./overview.js";
import { recordsTab } from "../records/records.js";
import { settingsTab } from "./settings.js";
import { sitesTab } from "./sites.js";
import { teachTab } from "../records/teach.js";

const TABS = new Map(
  Object.entries({ overview: overviewTab, sites: sitesTab, forms: formsTab, records: recordsTab, changes: changesTab, settings: settingsTab }),
);
const DETAILS = new Map([["databases", databaseView], ["pages", teachTab]]);
const KEYWORDS_SHOWN = 8;
const RELOAD_EVERY = 1500;

export async function crawlView({ parts: [name, tab = "overview", id, ...rest], query, signal }) {
  const view = (id ? DETAILS : TABS).get(tab);
  if (!name || !view) throw Object.assign(new Error("There is no such page."), { status: 404 });
  const crawl = new LiveCrawl(name, await get(crawlPath(name), {}, signal), signal);
  const heading = part(".stack", (data) => headingOf(crawl, data));
  const tabs = part("nav.tabs", (totals) => tabsOf(crawl, tab === "pages" ? "records" : tab, totals));
  tabs.ariaLabel = "This crawl";
  crawl.watch(({ state, topic, totals, error, status }) => {
    heading.show({ state, topic, error, needsYou: status.needs_you.length > 0, trouble: crawl.trouble });
    tabs.show(totals);
  });
  const content = await view(crawl, query, id, ...rest);
  crawl.listen();
  return [heading, tabs, content];
}

class LiveCrawl {
  #watchers = [];
  #events;

  constructor(name, now, signal) {
    Object.assign(this, { name, now, signal, trouble: "" });
    signal.addEventListener("abort", () => this.#events?.close());
    document.addEventListener("visibilitychange", () => this.listen(), { signal });
  }

  path = (...parts) => crawlPath(this.name, ...parts);
  link = (parts, query) => route(["crawls", this.name, ...parts], query);
  databaseLink = (id, tab = "table", query = {}) => this.link(["databases", id, tab], query);
  get = (parts, query) => get(this.path(...parts), query, this.signal);

  get isRunning() {
    return ["running", "queued"].includes(this.now.state);
  }

  async send(method, parts, body) {
    const answer = await send(method, this.path(...parts), body);
    this.#tell(await this.get([]));
    this.listen();
    return answer;
  }

  watch(watcher) {
    this.#watchers.push(watcher);
    watcher(this.now);
  }

  /** Load now, and again whenever the crawl has moved on. */
  async keepLoaded(load) {
    const mark = () => JSON.stringify([this.now.state, this.now.totals, this.now.status, this.now.options]);
    let loaded = mark();
    await load();
    const again = async () => {
      const current = mark();
      // A failure shows in the heading, through the event stream. This only tries again.
      if (current !== loaded) await load().then(() => (loaded = current), () => {});
      if (!this.signal.aborted) setTimeout(again, RELOAD_EVERY);
    };
    setTimeout(again, RELOAD_EVERY);
  }

  /** The stream ends when the crawl rests, and the browser opens it again every few seconds.
      A hidden tab lets go of it, since a browser has only six connections to a server. */
  listen() {
    this.#events?.close();
    if (document.hidden || this.signal.aborted) return;
    const events = (this.#events = new EventSource(this.path("events")));
    let hasHeard = false;
    events.onmessage = ({ data }) => ((hasHeard = true), this.#tell(JSON.parse(data)));
    events.onerror = () => {
      if (!hasHeard) this.get([]).then((now) => this.#tell(now), (error) => this.#tell(this.now, error.message));
      hasHeard = false;
    };
  }

  #tell(now, trouble = "") {
    Object.assign(this, { now, trouble });
    for (const watcher of this.#watchers) watcher(now);
  }
}

function headingOf(crawl, { state, topic, error, needsYou, trouble }) {
  const more = topic.length - KEYWORDS_SHOWN;
  const act = (selector, label, verb) => button(selector, label, () => crawl.send("POST", [verb]), { "data-key": "state" });
  return [
    h(
      ".row.spread",
      h(".row", h("h1", crawl.name), h("span", { role: "status" }, badge(state)), needsYou && h("a", { href: crawl.link(["overview"]) }, badge("needs you"))),
      h(
        ".actions",
        state !== "cancelled" && button("button", "Add seeds", () => askForSeeds(crawl)),
        crawl.isRunning && act("button", "Pause", "pause"),
        ["paused", "failed"].includes(state) && act("button.primary", "Resume", "resume"),
        state === "finished" && act("button", "Refresh now", "refresh"),
      ),
    ),
    topic.length > 0 && chips([...topic.slice(0, KEYWORDS_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])]),
    [trouble, error].filter(Boolean).map((message) => notice("bad", capital(message))),
  ];
}

function tabsOf(crawl, current, totals) {
  return [...TABS.keys()].map((tab) =>
    h("a", { href: crawl.link([tab]), "aria-current": tab === current && "page" }, capital(tab), totals[tab] ? h("small", number(totals[tab])) : null),
  );
}

function askForSeeds(crawl) {
  const content = field("Seeds", seedBox(), "Web addresses, one on each line.");
  dialog("Add seeds", content, h("button.primary", "Add"), async ({ seeds }) => {
    tellLeftOut(await crawl.send("POST", ["seeds"], { seeds: seeds.value.split("\n") }));
    toast("The seeds are added.");
  });
}
