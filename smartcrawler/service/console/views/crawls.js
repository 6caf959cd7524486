// The list of crawls.

import { everything } from "../api.js";
import { h, part } from "../dom.js";
import { card, empty, route, stateBadge, table } from "../widgets.js";
import { dateTime, number } from "../words.js";

const POLL_EVERY = 2000;

export async function crawlsView({ signal }) {
  const list = part(".stack", (crawls) => (crawls.length ? listed(crawls) : welcome()));
  const load = async () => list.show(await everything("api/crawls", {}, signal));
  await load();
  // A poll that fails leaves the last list standing, and the next one tries again.
  const timer = setInterval(() => document.hidden || load().catch(() => {}), POLL_EVERY);
  signal.addEventListener("abort", () => clearInterval(timer));
  return [h(".row.spread", h("h1", "Crawls"), h("a.button.primary", { href: "#/new" }, "New crawl")), list];
}

function listed(crawls) {
  const total = (heading, name) => [heading, (crawl) => number(crawl.totals[name]), "number"];
  const named = (crawl) => [
    h("a", { href: route(["crawls", crawl.name]) }, h("b", crawl.name)),
    h("span.hint", crawl.topic.slice(0, 6).join(", ") || "No topic"),
  ];
  const state = (crawl) => [
    stateBadge(crawl),
    crawl.next_run_at && h("span.hint", `Next run ${dateTime(crawl.next_run_at)}`),
  ];
  const columns = [
    ["Crawl", named, "wide"],
    ["State", state],
    total("Sites", "sites"),
    total("Forms", "forms"),
    total("Records", "records"),
    ["Started", (crawl) => dateTime(crawl.created_at), "wide"],
  ];
  return h(".card.flush", table("Crawls", columns, crawls));
}

function welcome() {
  const start = h("a.button.primary", { href: "#/new" }, "Start your first crawl");
  const step = (title, text) => card(title, h("p.muted", text));
  return [
    h(".card", empty("No crawls yet", "Give a topic and a few sites to start from, and get tables of the records behind their search forms.", start)),
    h(
      ".steps",
      step("1. It finds sites", "It follows links from the sites that you give, and keeps the sites that are on the topic."),
      step("2. It finds search forms", "It tells searches from logins and comment boxes, and submits only searches."),
      step("3. It harvests records", "It chooses queries, reads the result pages, and builds a table that you can download."),
    ),
  ];
}
