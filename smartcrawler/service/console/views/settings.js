// A crawl's options, and ending it.

import { get, send } from "../api.js";
import { h, part } from "../dom.js";
import { button, card, dialog, form, toast } from "../widgets.js";
import { counted } from "../words.js";
import { commonFields, furtherFields, optionsIn } from "./option-fields.js";

export async function settingsTab(crawl) {
  const server = await get("api/server", {}, crawl.signal);
  const save = async (given) => {
    await crawl.send("PUT", ["options"], { ...crawl.now.options, ...optionsIn(given) });
    toast("The options are saved.");
  };
  const { options } = crawl.now;
  const fields = form([commonFields(options), furtherFields(options, server)], h("button.primary", "Save"), save);
  const ending = part(".stack", (state) => [
    h("p.muted", "Cancelling stops it for good, and keeps what it found. Deleting also removes its records and archived pages."),
    h(".actions", state !== "cancelled" && button("button.danger", "Cancel crawl", () => cancel(crawl)), button("button.danger", "Delete crawl", () => remove(crawl))),
  ]);
  crawl.watch(({ state }) => ending.show(state));
  return h(".columns", card("Options", fields), h("", card("End this crawl", ending)));
}

const cancel = (crawl) =>
  dialog(`Cancel ${crawl.name}?`, h("p", "It cannot be resumed or refreshed afterwards."), h("button.primary.danger", "Cancel it"), () => crawl.send("POST", ["cancel"]));

function remove(crawl) {
  const warning = h("p", `Its ${counted(crawl.now.totals.records, "record")} and its archive will be gone. This cannot be undone.`);
  dialog(`Delete ${crawl.name}?`, warning, h("button.primary.danger", "Delete it"), async () => {
    await send("DELETE", crawl.path());
    toast(`Deleted ${crawl.name}.`);
    location.hash = "#/";
  });
}
