// The ranked sites, and the user's say on which are relevant.

import { h, part } from "../../dom.js";
import { button, coverage, empty, meter, outside, pager, table } from "../../widgets.js";
import { counted, sentence } from "../../words.js";
import { downloadControl } from "../records/downloads.js";
import { mark } from "./steps.js";

export async function sitesTab(crawl, { cursor }) {
  const list = part("", ({ items, next }) =>
    items.length
      ? [table("Sites", columns(crawl), items), pager((at) => crawl.link(["sites"], { cursor: at }), cursor, next)]
      : empty("No sites yet", "They are listed here, best first, as their home pages are read."),
  );
  await crawl.keepLoaded(async () => list.show({ ...(await crawl.get(["sites"], { cursor })), isOver: crawl.isOver }));
  const hint = h("span.muted", crawl.isOver ? "Best first." : "Best first. Say whether a site is relevant, and the crawl learns from it.");
  return h(".card.flush", h(".toolbar.row.spread", hint, await downloadControl(crawl, "sites")), list);
}

function columns(crawl) {
  const choice = (site, relevant, label) =>
    button(`button.small.${relevant ? "good" : "bad"}`, label, () => mark(crawl, site.site, relevant), {
      "aria-pressed": String(site.marked === relevant),
      "aria-label": `${site.site} is ${relevant ? "relevant" : "not relevant"}`,
      "data-key": `${site.site} ${relevant}`,
    });
  const found = (site) => (site.seed ? "you gave it" : `found by ${site.found_by}`);
  const why = (site) => [sentence(site.why), h("span.hint", sentence(site.stop_reason) || "Work is left")];
  const relevance = (site) => (site.relevant === null ? h("span.muted", "–") : h(site.relevant ? ".live" : ".plain", `${Math.round(100 * site.relevance)}%`, meter(site.relevance)));
  const records = (site) => [coverage(site), site.forms > 0 && h("a.hint", { href: crawl.link(["forms"], { site: site.site }) }, counted(site.forms, "form"))];
  return [
    ["Rank", (site) => site.rank, "number"],
    ["Site", (site) => [h("b", site.title || site.site), h("span.hint", outside(site.url, site.site), ` · ${found(site)}`)], "wide.site"],
    ["Why", why, "wide"],
    ["Relevance", relevance],
    ["Records", records],
    !crawl.isOver && ["Relevant?", (site) => h(".actions.marks", choice(site, true, "Yes"), choice(site, false, "No"))],
  ].filter(Boolean);
}
