// A value that was pointed at: its name, the part of it that is wanted, and what it would replace.

import { fill, h } from "../../dom.js";
import { check } from "../../widgets.js";
import { textOf } from "./pointing.js";

export const columnNamed = (columns, name) =>
  columns.find((column) => [column.field, column.name, column.heading].some((known) => known.toLowerCase() === name.toLowerCase()));

/** `on` has `change`, `remove`, `split` and `done`. */
export function pickRow(pick, columns, on) {
  const input = (property, label, placeholder) =>
    h("input", {
      value: pick[property],
      "aria-label": label,
      placeholder,
      oninput: ({ target }) => ((pick[property] = target.value.trim()), property === "name" && askIfMeant(false), on.change()),
      onkeydown: ({ key }) => key === "Enter" && on.done(),
    });
  const [name, value, question] = [input("name", "Field name", "Name it"), input("value", "Its value, which you can shorten"), h(".question")];

  function askIfMeant(isMeant) {
    const column = columnNamed(columns, pick.name);
    const onchange = ({ target }) => ((pick.corrects = target.checked), on.change());
    pick.corrects = isMeant;
    fill(question, column && check(`Correct the column “${column.heading}”`, { checked: isMeant, onchange }, "It has this name. For a new column, choose another."));
  }

  // The sandbox keeps a link's address behind a "#".
  const address = pick.node.parentElement.closest("a[href]")?.getAttribute("href").slice(1);
  const onchange = ({ target }) => ((pick.value = value.value = target.checked ? address : textOf(pick.node)), on.change());
  const drop = h("button.small", { type: "button", "aria-label": "Remove this value", onclick: () => on.remove(pick) }, "✕");
  const split = h("button.link", { type: "button", onclick: () => on.split(pick) }, "Another field from this text");
  askIfMeant(Boolean(pick.corrects));
  const row = h(".pick", name, value, drop, question, h(".row", split, address ? check("Take the link's address", { onchange }) : null));
  return Object.assign(row, { edit: () => (name.focus(), name.select()) });
}
