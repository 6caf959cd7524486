// Starting a crawl.

import { get, send } from "../api.js";
import { h } from "../dom.js";
import { field, form, route, toast } from "../widgets.js";
import { capital } from "../words.js";
import { commonFields, furtherFields, optionsIn } from "./option-fields.js";

export const SITES_HINT = "Web addresses, one on each line: home pages, search pages or lists of sites.";

export async function newCrawlView({ signal }) {
  const server = await get("api/server", {}, signal);
  const topic = h("input", { name: "topic", autofocus: true, placeholder: "water quality, pollution, drinking water" });
  const seeds = siteBox();
  let lent = [];
  /** A ready topic takes the place of the last one's sites, and never of the user's own. */
  const choose = ({ target }) => {
    const ready = server.topics.find(({ name }) => name === target.value);
    const own = seeds.value.split("\n").filter((line) => line.trim() && !lent.includes(line));
    lent = own.length ? [] : ready?.seeds ?? [];
    seeds.value = [...own, ...lent].join("\n");
    if (ready) topic.value = ready.keywords.join(", ");
  };
  const readyTopics = h(
    "select",
    { onchange: choose, "aria-label": "Ready-made examples" },
    h("option", { value: "" }, "Use a ready topic…"),
    server.topics.map(({ name }) => h("option", { value: name }, capital(name.replaceAll("-", " ")))),
  );
  const name = h("input", { name: "name", pattern: "[a-z0-9][a-z0-9\\-]*", maxlength: 63, title: "use only small letters, digits and hyphens, such as water-2024", placeholder: "From the topic" });
  const defaults = { harvest: true, render: true };
  const content = [
    field("Topic", topic, "Keywords, with commas between them. Without any, every site counts as relevant."),
    field("Sites to start from", seeds, `${SITES_HINT}${server.can_search ? " Without any, the server searches for the topic." : ""}`),
    commonFields(defaults, server),
    h("details", h("summary", "More options"), h(".fields", field("Name", name, "Small letters, digits and hyphens."), furtherFields(defaults, server))),
  ];
  const start = async (given) => {
    const body = { name: name.value || null, topic: topic.value, seeds: seeds.value.split("\n"), options: optionsIn(given) };
    const crawl = await send("POST", "api/crawls", body);
    tellLeftOut(crawl);
    location.hash = route(["crawls", crawl.name]);
  };
  return h(".stack.slim", h(".row.spread", h("h1", "New crawl"), readyTopics), h(".card", form(content, h("button.primary", "Start crawl"), start)));
}

export const siteBox = () =>
  h("textarea", { name: "seeds", rows: 4, spellcheck: "false", placeholder: "https://example.org/directory" });

export function tellLeftOut({ warnings }) {
  for (const warning of warnings.slice(0, 3)) toast(`Left out: ${warning}`, "warn");
  if (warnings.length > 3) toast("More lines were left out.", "warn");
}
