// The feed of new, changed and gone records.

import { h, part } from "../../dom.js";
import { badge, empty, pager, table } from "../../widgets.js";
import { dateTime, number, valueText } from "../../words.js";
import { downloadControl } from "./downloads.js";
import { fieldList } from "./records.js";

export async function changesTab(crawl, { cursor }) {
  const download = await downloadControl(crawl, "changes");
  const view = part(".card.flush", ({ items, next, status }) => {
    if (!items.length) return nothing(crawl, status);
    const counts = ["new", "changed", "gone"].map((kind) => `${number(status[kind])} ${kind}`).join(", ");
    return [
      h(".toolbar.row.spread", h("span", h("b", "Latest refresh: "), counts), download),
      table("Changes", columns(crawl), items),
      pager((at) => crawl.link(["changes"], { cursor: at }), cursor, next),
    ];
  });
  await crawl.keepLoaded(async () => view.show({ ...(await crawl.get(["changes"], { cursor, newest_first: true })), status: crawl.now.status }));
  return view;
}

const nothing = (crawl, { refreshes }) =>
  refreshes
    ? empty("Nothing has changed", "No refresh has found a record that is new, changed or gone.")
    : empty("Not refreshed yet", "A refresh asks the forms again. The records that are new, changed or gone are then listed here.", h("a.button", { href: crawl.link(["settings"]) }, "Set a schedule"));

const columns = (crawl) => [
  ["Change", (change) => badge(change.change)],
  ["Record", (change) => [differences(change), fieldList(change.after)], "wide"],
  ["Source", ({ record }) => h("a", { href: crawl.link(["pages", record.page], { record: record.id }), "data-key": record.id }, record.site)],
  ["Seen", (change) => dateTime(change.at), "number"],
];

const differences = (change) =>
  change.differences.map((one) => h("", h("b", `${one.field} `), h("del", valueText(one.old)), " → ", h("ins", valueText(one.new))));
