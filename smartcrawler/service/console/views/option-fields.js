// A crawl's options as form fields, and back.

import { h } from "../dom.js";
import { check, field } from "../widgets.js";
import { duration, number } from "../words.js";

const SCHEDULES = [["", "Never"], [3600, "Every hour"], [86400, "Every day"], [604800, "Every week"], [2592000, "Every 30 days"]];
export const LIMITS = { max_pages: "Most requests in all", max_requests_per_site: "Most requests to a site" };
const SWITCHES = ["approve_first", "seeds_only", "harvest", "details", "render"];
const NUMBERS = ["refresh_every", "delay", "max_pages", "max_requests_per_site"];

export function commonFields(options, server) {
  const every = options.refresh_every ?? "";
  const isListed = SCHEDULES.some(([seconds]) => seconds === every);
  const schedules = isListed ? SCHEDULES : [...SCHEDULES, [every, `Every ${duration(every)}`]];
  const menu = h("select", { name: "refresh_every" }, schedules.map(([value, text]) => h("option", { value, selected: value === every }, text)));
  return h(
    ".pairs",
    h(
      ".fields",
      box(options, server, "approve_first", "Ask me before submitting a form", "Each search form waits for your approval. Turning this off submits those that wait."),
      box(options, server, "seeds_only", "Stay on these sites", "Follow no link to a site that you did not give."),
    ),
    field("Refresh", menu, "Ask again, and list what is new, changed or gone."),
  );
}

export function furtherFields(options, server) {
  const amount = (name, properties) => h("input", { name, type: "number", min: 1, value: options[name], ...properties });
  const limit = (name, usual) => {
    const most = server.ceilings[name];
    const max = most && Math.max(most, options[name] ?? 0);
    return field(LIMITS[name], amount(name, { max, placeholder: most ? number(most) : usual }), most && `This server allows at most ${number(most)}.`);
  };
  const scope = h("input", { name: "scope", value: options.scope?.join(", "), placeholder: "*.gov, example.org" });
  const bound = server.scope.length ? `This server stays within ${server.scope.slice(0, 2).join(", ")}${server.scope.length > 2 ? ` and ${server.scope.length - 2} more` : ""}.` : "Left empty, it may go anywhere on the public web.";
  return h(
    ".pairs",
    field("Scope", scope, `The only hosts to visit. ${bound}`),
    field("Seconds between requests to a site", amount("delay", { min: Math.min(server.delay, options.delay ?? Infinity), step: "any", placeholder: server.delay }), `Never less than the server's ${server.delay}.`),
    limit("max_pages", "No limit"),
    limit("max_requests_per_site", number(server.max_requests_per_site)),
    box(options, server, "harvest", "Harvest records", "Off, it only finds sites and forms."),
    box(options, server, "details", "Read each record's own page", "More fields, for a request a record."),
    box(options, server, "render", "Run JavaScript where needed", "The server must have Chromium."),
  );
}

function box(options, server, name, label, hint) {
  const isFixed = name in server.fixed;
  const checked = isFixed ? server.fixed[name] : Boolean(options[name]);
  return check(label, { name, checked, disabled: isFixed }, isFixed ? "The server sets this for every crawl." : hint);
}

export const optionsIn = (given) => ({
  scope: given.scope.value.split(/[\s,;]+/).filter(Boolean),
  ...Object.fromEntries(SWITCHES.map((name) => [name, given[name].checked])),
  ...Object.fromEntries(NUMBERS.map((name) => [name, given[name].value ? Number(given[name].value) : null])),
});
