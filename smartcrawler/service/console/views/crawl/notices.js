// What the top of the overview says: why there are no records, and what waits for the user.

import { h } from "../../dom.js";
import { button, notice, outside } from "../../widgets.js";
import { counted, dateTime, number, sentence } from "../../words.js";
import { stepButton } from "./steps.js";

const MOST_TERMS = 4;

export function noticesOf(crawl) {
  const { state, ending, status, next_run_at: next } = crawl.now;
  const walls = crawl.isOver ? [] : status.needs_you.filter((need) => !need.form);
  const causes = state === "finished" ? status.why_no_records.filter((cause) => cause.step !== "accept terms") : [];
  const waiting = state === "finished" ? "The next refresh is at" : "The sites that are left asked for a rest. It goes on at";
  return [
    state === "queued" && notice("plain", "It starts when one of the running crawls ends or is paused."),
    state === "paused" && crawl.now.options.refresh_every && notice("plain", "It is not refreshed until you resume it."),
    next && notice("plain", `${waiting} ${dateTime(next)}.`),
    walls.slice(0, MOST_TERMS).map((need) => termsOf(crawl, need)),
    walls.length > MOST_TERMS && notice("warn", "More sites have terms. They are shown here as you settle these."),
    causes.length > 0 && notice("warn", h("h2", "Why there are no records"), causes.map((cause) => advice(sentence(cause.text), cause.advice, stepButton(crawl, cause)))),
    !causes.length && [ending === "limit" && limitOf(crawl, status), !crawl.isOver && onHold(crawl, status.forms_on_hold)],
  ];
}

export const advice = (text, hint, action) => h(".advice", h("", text, hint ? h("span.hint", hint) : null), action);

function limitOf(crawl, { stop_reason: reason, sites_waiting: waiting, stops }) {
  const [text, step] = waiting
    ? [`It ${reason}, with work left on ${counted(waiting, "site")}.`, "carry on"]
    : [`${counted(stops.budget, "site")} reached the limit on requests to one site.`, "raise site limit"];
  return notice("warn", advice(sentence(text), null, stepButton(crawl, { step })));
}

function onHold(crawl, count) {
  const text = count === 1 ? "1 form needs you." : `${number(count)} forms need you.`;
  return count > 0 && notice("warn", advice(h("b", text), null, h("a.button.small", { href: crawl.link(["forms"], { show: "held" }) }, "See the forms")));
}

export function termsOf(crawl, { site, page, reason, terms }) {
  const heading = h("p", h("b", `${site} needs you. `), `${sentence(reason)}.`);
  if (!terms) return notice("warn", heading);
  const accept = () => crawl.send("POST", ["terms", terms.id, "accept"]);
  return notice(
    "warn",
    heading,
    h("blockquote", { tabIndex: 0, "aria-label": "The terms" }, terms.text.split("\n").map((line) => h("p", line))),
    h(".row", button("button.small.primary", "Accept these terms", accept, { "data-key": terms.id }), h("span", `This presses “${terms.button}” in your name, on `, outside(page), ".")),
  );
}
