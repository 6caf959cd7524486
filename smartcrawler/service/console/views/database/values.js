// The values and dates that a user gives to a form: showing, changing and removing them.

import { h, part } from "../../dom.js";
import { button, card, chips, dialog, field, form, toast } from "../../widgets.js";
import { counted } from "../../words.js";

const VALUES_SHOWN = 8;
const OF_ONE_FORM = /^([0-9a-f]{8,16}):\s*(.+)/s;
const FOR_ALL = "For every form that has this field";

export async function valuesTab(crawl, { form: id }) {
  const view = part(".columns", ({ fields, dates, given }) => [valuesOf(crawl, id, fields, given), datesOf(crawl, id, dates)]);
  const load = async () => {
    const { options, state } = crawl.now;
    const [fields, dates] = await Promise.all([crawl.get(["forms", id, "fields"]), crawl.get(["forms", id, "dates"])]);
    view.show({ fields, dates, state, given: options.values });
  };
  await crawl.keepLoaded(load);
  return view;
}

function valuesOf(crawl, id, fields, given) {
  const rows = fields
    .filter((one) => one.values_key && Object.hasOwn(given, one.values_key))
    .map(({ label, values_key: key }) => entry(crawl, key, label, given[key], OF_ONE_FORM.test(key) ? "For this form only" : FOR_ALL));
  const hint = rows.length ? "It is asked only for these." : "SmartCrawler chooses what to ask. Give values, such as a list of names, to ask only for those.";
  return card(
    "Values",
    h("p.muted", fields.length ? hint : "It has no field to fill in."),
    rows,
    fields.length > 0 && !crawl.isOver && h(".actions", button("button", "Give values to try", () => askForValues(crawl, id, fields))),
  );
}

function datesOf(crawl, id, { is_possible: isPossible, since, until }) {
  if (!isPossible) return card("Dates", h("p.muted", "Its form has no range of dates."));
  const day = (name, value) => h("input", { name, value, type: "date", min: "1000-01-01", max: "2999-12-31", disabled: crawl.isOver, "data-key": name });
  const save = async ({ from, to }) => {
    const days = Object.fromEntries([from, to].filter((end) => end.value).map((end) => [end.name, end.value]));
    await crawl.send("PATCH", ["options"], { dates: { [id]: days } });
    toast("The dates are saved.");
  };
  const content = [h("p.muted", "It is asked only for these days. Leave one empty for no limit. Records that you already have stay."), h(".row", field("From", day("from", since)), field("To", day("to", until)))];
  return card("Dates", form(content, !crawl.isOver && h("button.primary", { "data-key": "dates" }, "Save dates"), save));
}

/** On the Settings tab. */
export function allValues(crawl, { given }) {
  const rows = Object.entries(given).map(([key, values]) => {
    const [, id, name] = key.match(OF_ONE_FORM) ?? [];
    const whose = id?.length === 16 ? h("a", { href: crawl.databaseLink(id, "values") }, "For one form") : id ? "For one form" : FOR_ALL;
    return entry(crawl, key, name ?? key, values, whose);
  });
  return rows.length > 0 && card("Values to try", rows);
}

function entry(crawl, key, label, values, whose) {
  const remove = () =>
    dialog(`Remove the values for ${label}?`, h("p", "A form that has no values left is then asked for all its records."), h("button.primary.danger", "Remove them"), async () => {
      await crawl.send("PATCH", ["options"], { values: { [key]: [] } });
      toast("The values are removed.");
    });
  return [
    h(".row.spread", h("", h("b", label), h("span.hint", whose)), !crawl.isOver && button("button.small", "Remove", remove, { "aria-label": `Remove the values for ${label}`, "data-key": key })),
    chips(values, VALUES_SHOWN),
  ];
}

function askForValues(crawl, id, fields) {
  const isTwice = (label) => fields.filter((one) => one.label === label).length > 1;
  const given = h("textarea", { name: "values", rows: 6, required: true });
  const choices = h("span");
  const menu = h("select", { name: "field", onchange: show }, fields.map(({ name, label }) => h("option", isTwice(label) ? `${label} (${name})` : label)));
  function show() {
    const chosen = fields[menu.selectedIndex];
    given.value = chosen.values_key ? crawl.now.options.values[chosen.values_key]?.join("\n") ?? "" : "";
    const some = chosen.choices.slice(0, VALUES_SHOWN).join(", ");
    choices.textContent = some && ` Its choices: ${some}${chosen.choices.length > VALUES_SHOWN ? " and more" : ""}.`;
  }
  show();
  const content = [field("Field", menu), field("Values", given, ["One on each line. This form is then asked only for these.", choices])];
  dialog("Give values to try", content, h("button.primary", "Try them"), async () => {
    const lines = [...new Set(given.value.split("\n").map((line) => line.trim()).filter(Boolean))];
    if (!lines.length) throw new Error("Give at least one value.");
    const { name, label, values_key: key } = fields[menu.selectedIndex];
    const ownKey = OF_ONE_FORM.test(key ?? "") ? key : `${id}:${isTwice(label) || fields.some((one) => one.name === label) ? name : label}`;
    await crawl.send("PATCH", ["options"], { values: { [ownKey]: lines } });
    toast(`${counted(lines.length, "value")} will be tried.`);
  });
}
