// A crawl's options as form fields, and back.

import { h } from "../dom.js";
import { check, field } from "../widgets.js";
import { duration, number } from "../words.js";

const SCHEDULES = [["", "Never"], [3600, "Every hour"], [86400, "Every day"], [604800, "Every week"], [2592000, "Every 30 days"]];
const SWITCHES = ["approve_first", "seeds_only", "harvest", "details", "render"];
const NUMBERS = ["refresh_every", "delay", "max_pages", "max_requests_per_site"];

export function commonFields(options) {
  const every = options.refresh_every ?? "";
  const isListed = SCHEDULES.some(([seconds]) => seconds === every);
  const schedules = isListed ? SCHEDULES : [...SCHEDULES, [every, `Every ${duration(every)}`]];
  const menu = h("select", { name: "refresh_every" }, schedules.map(([value, text]) => h("option", { value, selected: value === every }, text)));
  return h(
    ".pairs",
    h(
      ".fields",
      box(options, "approve_first", "Ask me before submitting a form", "Each search form waits for your approval."),
      box(options, "seeds_only", "Stay on the seeds' sites"),
    ),
    field("Refresh", menu, "Ask again, and list what is new, changed or gone."),
  );
}

export function furtherFields(options, server) {
  const amount = (name, properties) => h("input", { name, type: "number", min: 1, value: options[name], ...properties });
  const scope = h("input", { name: "scope", value: options.scope?.join(", "), placeholder: "*.gov, example.org" });
  const bound = server.scope.length ? `This server stays within ${server.scope.slice(0, 2).join(", ")}${server.scope.length > 2 ? ` and ${server.scope.length - 2} more` : ""}.` : "Left empty, it may go anywhere on the public web.";
  return h(
    ".pairs",
    field("Scope", scope, bound),
    field("Seconds between requests to a host", amount("delay", { min: 0, step: "any", placeholder: server.delay }), `Never less than the server's ${server.delay}.`),
    field("Most requests in all", amount("max_pages", { placeholder: "No limit" })),
    field("Most requests to a site", amount("max_requests_per_site", { placeholder: number(server.max_requests_per_site) })),
    box(options, "harvest", "Harvest records", "Off, it only finds sites and forms."),
    box(options, "details", "Read each record's own page", "More fields, for a request a record."),
    box(options, "render", "Run JavaScript where needed", "The server must have Chromium."),
  );
}

const box = (options, name, label, hint) => check(label, { name, checked: Boolean(options[name]) }, hint);

export const optionsIn = (given) => ({
  scope: given.scope.value.split(/[\s,;]+/).filter(Boolean),
  ...Object.fromEntries(SWITCHES.map((name) => [name, given[name].checked])),
  ...Object.fromEntries(NUMBERS.map((name) => [name, given[name].value ? Number(given[name].value) : null])),
});
