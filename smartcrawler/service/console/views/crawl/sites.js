// The ranked sites, and the user's say on which are relevant.

import { h, part } from "../../dom.js";
import { button, coverage, empty, meter, outside, pager, table, toast } from "../../widgets.js";
import { capital, counted } from "../../words.js";
import { downloadControl } from "../records/downloads.js";

export async function sitesTab(crawl, { cursor }) {
  const load = async () => list.show(await crawl.get(["sites"], { cursor }));
  const list = part("", ({ items, next }) =>
    items.length
      ? [table("Sites", columns(crawl, load), items), pager((at) => crawl.link(["sites"], { cursor: at }), cursor, next)]
      : empty("No sites yet", "They are listed here, best first, as their home pages are read."),
  );
  await crawl.keepLoaded(load);
  const hint = h("span.muted", "Best first. Correct a verdict, and the classifier learns from it.");
  return h(".card.flush", h(".toolbar.row.spread", hint, await downloadControl(crawl, "sites")), list);
}

function columns(crawl, reload) {
  const mark = (site, relevant, label) => {
    const action = async () => {
      await crawl.send("PUT", ["sites", site.site, "mark"], { relevant });
      toast(`${site.site} is marked as ${relevant ? "relevant" : "not relevant"}.`);
      await reload();
    };
    return button(`button.small.${relevant ? "good" : "bad"}`, label, action, {
      "aria-pressed": String(site.marked === relevant),
      "aria-label": `${site.site} is ${relevant ? "relevant" : "not relevant"}`,
      "data-key": `${site.site} ${relevant}`,
    });
  };
  const found = (site) => (site.seed ? "a seed" : `found by ${site.found_by}`);
  const why = (site) => [capital(site.why), h("span.hint", capital(site.stop_reason) || "Work is left")];
  const relevance = (site) => (site.relevant === null ? h("span.muted", "–") : h(site.relevant ? ".live" : ".plain", `${Math.round(100 * site.relevance)}%`, meter(site.relevance)));
  const records = (site) => [coverage(site), site.forms > 0 && h("a.hint", { href: crawl.link(["forms"], { site: site.site }) }, counted(site.forms, "form"))];
  return [
    ["Rank", (site) => site.rank, "number"],
    ["Site", (site) => [h("b", site.title || site.site), h("span.hint", outside(site.url, site.site), ` · ${found(site)}`)], "wide.site"],
    ["Why", why, "wide"],
    ["Relevance", relevance],
    ["Records", records],
    ["Relevant?", (site) => h(".actions.marks", mark(site, true, "Yes"), mark(site, false, "No"))],
  ];
}
