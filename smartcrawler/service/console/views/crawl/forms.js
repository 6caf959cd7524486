// The forms that were found.

import { h, part } from "../../dom.js";
import { badge, button, check, chips, coverage, empty, pager, table } from "../../widgets.js";
import { capital, shortUrl } from "../../words.js";
import { downloadControl } from "../records/downloads.js";

const FIELDS_SHOWN = 6;

export async function formsTab(crawl, { cursor, site, all }) {
  const link = (change) => crawl.link(["forms"], { site, all, ...change });
  const load = async () => list.show(await crawl.get(["forms"], { cursor, site, searchable: !all }));
  const list = part("", ({ items, next }) =>
    items.length
      ? [table("Forms", columns(crawl, load), items), pager((at) => link({ cursor: at }), cursor, next)]
      : empty("No search forms yet", "They are listed here as sites on the topic are explored. If the crawl has ended, add a seed that is closer to a search page."),
  );
  await crawl.keepLoaded(load);
  const onchange = ({ target }) => (location.hash = link({ all: target.checked }));
  const filters = h(
    ".row",
    check("Also show the forms that were passed over", { checked: Boolean(all), onchange, "data-key": "all" }),
    site && h("a.chip", { href: link({ site: null }), "aria-label": `Only ${site}. Show all sites` }, `${site} ✕`),
  );
  return h(".card.flush", h(".toolbar.row.spread", filters, await downloadControl(crawl, "forms", { site })), list);
}

const columns = (crawl, reload) => [
  ["Form", (form) => [h("a", { href: crawl.databaseLink(form.id, "queries") }, h("b", shortUrl(form.page))), h("span.hint", verdict(form))], "wide"],
  ["Fields", (form) => chips(form.fields.slice(0, FIELDS_SHOWN)), "wide"],
  ["Records", coverage],
  ["Status", (form) => [h(".row", badge(form.status), approval(crawl, form, reload)), h("span.hint", reason(form))], "wide"],
];

export function verdict(form) {
  if (!form.safe) return form.searchable ? "It may not be a search" : "Not safe to submit";
  if (!form.searchable) return "Not a search";
  return form.kind === "database" ? "A search over records" : "A search box for the site's pages";
}

export const reason = (form) => (form.status_reason === form.status ? "" : capital(form.status_reason));

/** With `canStop`, a form that needed no approval can be declined too. */
export function approval(crawl, form, reload, { canStop } = {}) {
  if (crawl.now.state === "cancelled" || ["skipped", "stopped"].includes(form.status)) return null;
  const decide = (selector, label, approved) =>
    button(selector, label, () => crawl.send("PUT", ["forms", form.id, "approval"], { approved }).then(reload), { "data-key": `${form.id} ${label}` });
  if (form.status === "declined") return decide("button.small.primary", "Approve", true);
  if (form.awaits_approval) return [decide("button.small.primary", "Approve", true), decide("button.small", "Decline", false)];
  if (form.approved) return decide("button.small", "Take approval back", false);
  return canStop && decide("button.small", "Never submit it", false);
}
