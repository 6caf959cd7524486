// The forms that were found, and the user's say on submitting them.

import { h, part } from "../../dom.js";
import { button, check, chips, coverage, empty, outside, pager, table } from "../../widgets.js";
import { shortUrl } from "../../words.js";
import { databaseState, evidence } from "../database/state.js";
import { downloadControl } from "../records/downloads.js";

const FIELDS_SHOWN = 6;

/** `show` is "all", "held" for those that need the user, or else only searches are listed. */
export async function formsTab(crawl, { cursor, site, show }) {
  const link = (change) => crawl.link(["forms"], { site, show, ...change });
  const list = part("", ({ items, next }) =>
    items.length ? [table("Forms", columns(crawl), items), pager((at) => link({ cursor: at }), cursor, next)] : none(crawl, show),
  );
  const wanted = { cursor, site, searchable: show !== "all", on_hold: show === "held" };
  await crawl.keepLoaded(async () => list.show({ ...(await crawl.get(["forms"], wanted)), state: crawl.now.state }));
  const onchange = ({ target }) => (location.hash = link({ show: target.checked && "all" }));
  const filters = h(
    ".row",
    check("Also show the forms that were passed over", { checked: show === "all", onchange, "data-key": "all" }),
    show === "held" && h("a.chip", { href: link({ show: null }), "aria-label": "Only those that need you. Show all searches" }, "Need you ✕"),
    site && h("a.chip", { href: link({ site: null }), "aria-label": `Only ${site}. Show all sites` }, `${site} ✕`),
  );
  return h(".card.flush", h(".toolbar.row.spread", filters, await downloadControl(crawl, "forms", { site })), list);
}

function none(crawl, show) {
  const back = h("a.button", { href: crawl.link(["overview"]) }, "Go to the overview");
  if (show === "held") return empty("No form needs you", "All that waited are settled.", back);
  return crawl.isRunning ? empty("No search forms yet", "They are listed here as sites on the topic are explored.") : empty("No search forms", "The overview says why.", back);
}

function columns(crawl) {
  const named = (form) =>
    form.searchable && form.relevant
      ? [h("a", { href: crawl.databaseLink(form.id, form.records ? "table" : "queries") }, h("b", form.name)), h("span.hint", shortUrl(form.page))]
      : outside(form.page);
  return [
    ["Form", (form) => [named(form), h("span.hint", verdict(form))], "wide"],
    ["Fields", (form) => chips(form.fields, FIELDS_SHOWN), "wide"],
    ["Records", coverage],
    ["Status", (form) => [h(".row", databaseState(form), (form.awaits_approval || form.approved || form.status === "declined") && approval(crawl, form)), h("span.hint", evidence(form))], "wide"],
  ];
}

export function verdict(form) {
  if (!form.safe) return form.searchable ? "It may not be a search" : "Not safe to submit";
  if (!form.searchable) return "Not a search";
  return form.kind === "database" ? "A search over records" : "A search box for the site's pages";
}

export function approval(crawl, form) {
  if (crawl.isOver || ["skipped", "stopped"].includes(form.status)) return null;
  const decide = (selector, label, approved) =>
    button(selector, label, () => crawl.send("PUT", ["forms", form.id, "approval"], { approved }), { "data-key": `${form.id} ${label}` });
  if (form.status === "declined") return decide("button.small.primary", "Approve", true);
  if (form.awaits_approval) return [decide("button.small.primary", "Approve", true), decide("button.small", "Decline", false)];
  return decide("button.small", form.approved ? "Take approval back" : form.requests ? "Stop asking it" : "Never submit it", false);
}
