// A crawl's options, and ending it.

import { send } from "../../api.js";
import { fill, h, part } from "../../dom.js";
import { button, card, dialog, form, toast } from "../../widgets.js";
import { counted } from "../../words.js";
import { commonFields, furtherFields, optionsIn } from "../option-fields.js";
import { allValues } from "../database/values.js";

export async function settingsTab(crawl) {
  const { server } = crawl;
  // Only what was changed here is sent, since another tab may have changed the rest.
  const save = async (given) => {
    const now = optionsIn(given);
    const changed = Object.entries(now).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(shown[name]));
    if (changed.length) await crawl.send("PATCH", ["options"], Object.fromEntries(changed));
    toast(changed.length ? "The options are saved." : "Nothing was changed.");
    draw();
  };
  const fields = h("");
  let shown;
  const draw = () => {
    const { isOver, now: { options } } = crawl;
    const saving = isOver ? h("p.muted", "A cancelled crawl cannot be changed.") : h("button.primary", { "data-key": "save" }, "Save");
    const element = form([commonFields(options, server), furtherFields(options, server)], saving, save);
    for (const control of isOver ? element.elements : []) control.disabled = true;
    shown = optionsIn(element.elements);
    fill(fields, element);
  };
  let wasOver;
  crawl.watch(() => wasOver !== crawl.isOver && ((wasOver = crawl.isOver), draw()));
  const values = part(".stack", (data) => allValues(crawl, data));
  crawl.watch(({ options, state }) => values.show({ given: options.values, state }));
  const ending = part(".stack", (state) => [
    h("p.muted", "Cancelling stops it for good, and keeps what it found. Deleting also removes its records and archived pages."),
    h(".actions", state !== "cancelled" && button("button.danger", "Cancel crawl", () => cancel(crawl)), button("button.danger", "Delete crawl", () => remove(crawl))),
  ]);
  crawl.watch(({ state }) => ending.show(state));
  return h(".columns", card("Options", fields), h(".stack", values, card("End this crawl", ending)));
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
