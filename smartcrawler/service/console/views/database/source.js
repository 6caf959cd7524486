// How a database is asked: its form, and the source file that describes it.

import { getText } from "../../api.js";
import { h } from "../../dom.js";
import { card, chips, outside } from "../../widgets.js";
import { verdict } from "../crawl/forms.js";

export async function sourceTab(crawl, { form: id }) {
  const path = crawl.path("forms", id, "source");
  const [form, text] = await Promise.all([crawl.get(["forms", id]), getText(path, crawl.signal)]);
  const facts = [
    ["Page", outside(form.page)],
    ["Sends to", h("code", `${form.method} ${form.action}`)],
    ["Fields", form.fields.length ? chips(form.fields) : "None"],
  ];
  return h(
    ".columns",
    h(
      "section.card",
      h(".row.spread", h("h2", "Source file"), h("a.button", { href: path, download: true }, "Download")),
      h("p.muted", "It says where this database is and how to ask it. Keep it with your data, or edit it and harvest by it on the command line."),
      h("pre", { tabindex: 0, role: "region", "aria-label": "The source file" }, text),
    ),
    h("", card(verdict(form), h("dl.facts", facts.map(([name, value]) => [h("dt", name), h("dd", value)])))),
  );
}
