// The values that a user gives to a form: showing, changing and removing them.

import { h } from "../../dom.js";
import { button, card, chips, dialog, field, toast } from "../../widgets.js";
import { counted, number } from "../../words.js";

const VALUES_SHOWN = 8;
const OF_ONE_FORM = /^([0-9a-f]{8,16}):\s*(.+)/s;
const FOR_ALL = "For every form that has this field";

/** On a form's page. */
export function valuesOfForm(crawl, form, fields, given) {
  const rows = fields
    .filter((one) => one.values_key && Object.hasOwn(given, one.values_key))
    .map(({ label, values_key: key }) => entry(crawl, key, label, given[key], OF_ONE_FORM.test(key) ? "For this form only" : FOR_ALL));
  return rows.length > 0 && card("It is asked only for these values", rows);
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
  const more = values.length - VALUES_SHOWN;
  const remove = () =>
    dialog(`Remove the values for ${label}?`, h("p", "A form that has no values left is then asked for all its records."), h("button.primary.danger", "Remove them"), async () => {
      await crawl.send("PATCH", ["options"], { values: { [key]: [] } });
      toast("The values are removed.");
    });
  const canChange = crawl.now.state !== "cancelled";
  return [
    h(".row.spread", h("", h("b", label), h("span.hint", whose)), canChange && button("button.small", "Remove", remove, { "aria-label": `Remove the values for ${label}`, "data-key": key })),
    chips([...values.slice(0, VALUES_SHOWN), ...(more > 0 ? [`and ${number(more)} more`] : [])]),
  ];
}

export function askForValues(crawl, form, fields) {
  const isTwice = (label) => fields.filter((one) => one.label === label).length > 1;
  const given = h("textarea", { name: "given", rows: 6, required: true });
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
    const ownKey = OF_ONE_FORM.test(key ?? "") ? key : `${form.id}:${isTwice(label) || fields.some((one) => one.name === label) ? name : label}`;
    await crawl.send("PATCH", ["options"], { values: { [ownKey]: lines } });
    toast(`${counted(lines.length, "value")} will be tried.`);
  });
}
