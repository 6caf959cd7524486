// The button for each step that the server advises.

import { h } from "../../dom.js";
import { button, dialog, field, toast } from "../../widgets.js";
import { number } from "../../words.js";
import { SITES_HINT, siteBox, tellLeftOut } from "../new-crawl.js";
import { LIMITS } from "../option-fields.js";

const MOST = 2 ** 31 - 1;

/** `site`, `url` and `form` are what the step is about. Without `form`, it is about several. */
export function stepButton(crawl, { step, site, url, form }) {
  const { options, state, status } = crawl.now;
  const link = (label, href) => h("a.button.small", { href }, label);
  const toForm = (label, tab) => (form ? link(label, crawl.databaseLink(form, tab)) : link("See the forms", crawl.link(["forms"])));
  if (step === "see queries") return toForm("See what was asked", "queries");
  if (step === "see sites") return link("See the sites", crawl.link(["sites"]));
  if (crawl.isOver || !step) return null;

  const act = (label, action) => button("button.small.primary", label, action, { "data-key": `${step} ${form || site}` });
  const set = (label, name, value) => options[name] !== value && !(name in crawl.server.fixed) && act(label, () => crawl.send("PATCH", ["options"], { [name]: value }));
  const resume = (label) => !crawl.isRunning && act(label, () => crawl.send("POST", ["resume"]));
  const raise = (name, spent) => act("Raise the limit", () => askForLimit(crawl, name, spent));
  switch (step) {
    case "approve":
      return form ? act("Approve", () => crawl.send("PUT", ["forms", form, "approval"], { approved: true })) : toForm();
    case "accept terms":
      return toForm("Read the terms", "queries");
    case "give values":
      return toForm("Change the values", "values");
    case "allow scripts":
      return set("Run JavaScript", "render", true) || resume("Try again");
    case "allow harvest":
      return set("Harvest records", "harvest", true);
    case "carry on":
      return state === "finished" ? raise("max_pages", status.requests) : resume("Resume");
    case "raise site limit":
      return raise("max_requests_per_site", options.max_requests_per_site ?? crawl.server.max_requests_per_site);
    case "mark relevant":
      return act("Mark relevant", () => mark(crawl, site, true));
    case "add linked site":
      return act("Add that site", () => addLinkedSite(crawl, url));
    case "widen":
      return (!site && set("Follow links to other sites", "seeds_only", false)) || link("Change the scope", crawl.link(["settings"]));
    case "try again":
      return resume("Try again");
    case "add page":
    case "get access":
      return act("Add a page", () => askForSites(crawl));
    case "ask owner":
      return act("Add another site", () => askForSites(crawl));
  }
}

/** Other sites would do nothing for this database. */
export const databaseStep = (crawl, { next_step: step, site, id }) =>
  ["ask owner", "get access"].includes(step) ? h("span.muted", "Ask the site's owner") : stepButton(crawl, { step, site, form: id });

export async function mark(crawl, site, relevant) {
  await crawl.send("PUT", ["sites", site, "mark"], { relevant });
  toast(`${site} is marked as ${relevant ? "relevant" : "not relevant"}.`);
}

export function askForSites(crawl) {
  dialog("Add sites or pages", field("Addresses", siteBox(), SITES_HINT), h("button.primary", "Add"), async ({ seeds }) => {
    tellLeftOut(await crawl.send("POST", ["seeds"], { seeds: seeds.value.split("\n") }));
    toast("They are added.");
  });
}

async function addLinkedSite(crawl, url) {
  const { scope } = crawl.now.options;
  if (scope.length) await crawl.send("PATCH", ["options"], { scope: [...new Set([...scope, new URL(url).host])] });
  await crawl.send("POST", ["seeds"], { seeds: [url] });
}

function askForLimit(crawl, name, spent) {
  const max = crawl.server.ceilings[name] ?? MOST;
  if (max <= spent) throw new Error(`This server allows at most ${number(max)} requests. Whoever runs it can raise that.`);
  const limit = h("input", { name, type: "number", required: true, min: spent + 1, max, value: Math.min(max, Math.max(2 * spent, 1000)) });
  const content = field(LIMITS[name], limit, `It stopped at ${number(spent)}, and goes on from there.`);
  dialog("Raise the limit", content, h("button.primary", "Carry on"), () => crawl.send("PATCH", ["options"], { [name]: Number(limit.value) }));
}
