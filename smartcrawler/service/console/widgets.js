// The small parts that views share.

import { address } from "./api.js";
import { h } from "./dom.js";
import { capital, number, sentence, shortUrl } from "./words.js";

export const route = (parts, query) =>
  address(`#/${parts.map(encodeURIComponent).join("/")}`, query);

export const noSuchPage = () => Object.assign(new Error("There is no such page."), { status: 404 });

export const isWebAddress = (text) => /^https?:\/\/\S+$/i.test(text);

/** A link out to a crawled site. Anything but a web address stays plain text. */
export const outside = (url, text = shortUrl(url)) =>
  isWebAddress(url)
    ? h("a.outside", { href: url, target: "_blank", rel: "noopener noreferrer" }, text)
    : h("span", text);

const TONES = {
  live: ["running", "harvesting"],
  good: ["finished", "done", "new", "complete"],
  warn: ["paused", "queued", "needs you", "needs other values", "stopped", "needs a browser", "awaiting approval", "changed", "capped", "cut short", "unknown", "limit", "no records"],
  bad: ["failed", "gone", "partial", "refused", "not understood"],
};

export function badge(state, words = state) {
  const tone = Object.keys(TONES).find((name) => TONES[name].includes(state)) ?? "plain";
  return h(`span.badge.${tone}`, capital(words));
}

const ENDINGS = { limit: "stopped at a limit", "needs you": "waiting for you", "no records": "found no records", done: "finished" };
export const stateBadge = ({ state, ending }) => badge(ending ?? state, ENDINGS[ending]);

export function chips(words, most = Infinity) {
  const shown = words.length > most ? [...words.slice(0, most), `and ${number(words.length - most)} more`] : words;
  return h("span.chips", shown.map((word) => h("span.chip", word)));
}

export const meter = (share) =>
  h("span.meter", h("span", { style: { width: `${100 * Math.min(1, share)}%` } }));

export function coverage({ records, total, total_is_estimate: isEstimate, completeness }) {
  if (!total || completeness === "complete") return records ? h("b", number(records)) : h("span.muted", "–");
  const of = ` of ${isEstimate ? "about " : ""}${number(total)}`;
  return h(".coverage", h("b", number(records)), h("span.muted", of), meter(records / total));
}

export const empty = (title, text, ...actions) =>
  h(".empty", h("h2", title), h("p", text), actions);

export const notice = (tone, ...content) =>
  h(`.notice.${tone}`, { role: tone === "bad" && "alert" }, content);

export const card = (title, ...content) => h("section.card", h("h2", title), content);

/** Each column is [heading, cell(row), class]. On a narrow screen, rows become cards. */
export function table(label, columns, rows) {
  const cell = (tag, kind) => (kind ? `${tag}.${kind}` : tag);
  const head = columns.map(([name, , kind]) => h(cell("th", kind), { scope: "col" }, name));
  const line = (row) =>
    h("tr", columns.map(([name, draw, kind]) => h(cell("td", kind), { "data-label": name }, h("", draw(row)))));
  return h(".scroll", h("table.stacking", { "aria-label": label }, h("thead", h("tr", head)), h("tbody", rows.map(line))));
}

export function pager(link, cursor, next) {
  if (!cursor && !next) return null;
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    cursor ? h("a.button", { href: link(null) }, "First page") : null,
    next ? h("a.button", { href: link(next), "data-key": "next" }, "Next page") : null,
  );
}

export function toast(message, tone = "good") {
  const note = h(`.toast.${tone}`, sentence(message));
  document.getElementById("toasts").append(note);
  setTimeout(() => note.remove(), tone === "good" ? 4000 : 10000);
}

/** A handler that runs once at a time, and whose failure is shown. */
export const acting = (action, fail = (error) => toast(error.message, "bad")) => async (event) => {
  event.preventDefault();
  const control = event.submitter ?? event.currentTarget;
  if (control.ariaBusy === "true") return;
  control.ariaBusy = "true";
  try {
    await action(event);
  } catch (error) {
    if (error.name !== "AbortError") fail(error);
  } finally {
    control.ariaBusy = null;
  }
};

export function button(selector, label, action, properties = {}) {
  const all = { type: "button", "data-key": label, onclick: acting(action), ...properties };
  return h(selector, all, label);
}

/** A form that shows its failure above its buttons, whether the browser or the server found it. */
export function form(content, buttons, submit) {
  const failure = h("");
  const checked = () => {
    failure.replaceChildren();
    const invalid = element.querySelector(":invalid");
    if (invalid) throw new Error(`${invalid.name}: ${invalid.title || invalid.validationMessage}`);
    return submit(element.elements);
  };
  const onsubmit = acting(checked, (error) => failure.replaceChildren(notice("bad", pointOut(element, error.message))));
  const element = h("form.fields", { onsubmit, novalidate: true }, content, failure, h(".actions", buttons));
  return element;
}

/** A message may begin with the API's name for a field. That field is shown, and named by its label. */
function pointOut(element, message) {
  const [, name, rest] = message.match(/^(?:options\.)?([a-z_]+)(?:\.[^:]*)?: (.*)/s) ?? [];
  const control = name && element.elements.namedItem(name);
  if (!control) return sentence(rest ?? message);
  control.closest("details")?.setAttribute("open", "");
  control.focus();
  return sentence(`${control.closest("label").querySelector(".label")?.textContent ?? name}: ${rest}`);
}

export const field = (label, control, hint) =>
  h("label.field", h("span.label", label), control, hint ? h("span.hint", hint) : null);

export const check = (label, properties, hint) =>
  h("label.check", h("input", { type: "checkbox", ...properties }), h("span", label, hint ? h("span.hint", hint) : null));

export function dialog(title, content, confirm, submit) {
  const body = form(content, [closer(), confirm], async (given) => (await submit(given), element.close()));
  const element = modal("dialog", title, h("h2", title), body);
}

/** A large dialog that only shows something. */
export const viewer = (title, ...content) => modal("dialog.viewer", title, h(".advice", h("h2", title), closer()), content);

const closer = () => h("button", { type: "button", onclick: ({ target }) => target.closest("dialog").close() }, "Close");

function modal(selector, title, ...content) {
  const element = h(selector, { "aria-label": title, onclose: () => element.remove() }, content);
  document.body.append(element);
  element.showModal();
  return element;
}

/** A dialog belongs to the page that opened it. */
export const closeDialogs = () => document.querySelectorAll("dialog").forEach((element) => element.close());
