// From the values that were pointed at to example records.

import { dictionary } from "../../words.js";
import { textOf } from "./pointing.js";

/** The current record that a node stands in: the one whose values are all in an ancestor. */
export function recordAround(node, records) {
  const plain = records.map((fields) => Object.values(fields).flat().filter((value) => !/^https?:\/\//.test(value)));
  for (let element = node.parentElement; element; element = element.parentElement) {
    const text = textOf(element);
    const found = records.filter((_, index) => plain[index].length && plain[index].every((value) => text.includes(value)));
    if (found.length) return found.length === 1 ? found[0] : null;
  }
  return null;
}

/** Picks in one known record make one example, which keeps that record's `kept` fields.
    Elsewhere, using a name again begins the next example. */
export function examplesOf(picks, kept) {
  const groups = new Map();
  const uses = new Map();
  for (const pick of picks.filter(({ name, value }) => name && value)) {
    if (!pick.record) uses.set(pick.name, (uses.get(pick.name) ?? 0) + 1);
    const key = pick.record ?? uses.get(pick.name);
    groups.set(key, [...(groups.get(key) ?? []), pick]);
  }
  const renamed = renamings(picks);
  return [...groups.values()].map((group) => {
    const example = dictionary();
    for (const [name, value] of Object.entries(group[0].record ?? {})) {
      if (renamed.has(name) || kept.has(name)) example[renamed.get(name) ?? name] = value;
    }
    for (const [name, same] of Map.groupBy(group, (pick) => pick.name)) {
      example[name] = same.length > 1 ? same.map((pick) => pick.value) : same[0].value;
    }
    return example;
  });
}

/** Pointing at the whole of a current column's value renames that column. */
export function renamings(picks) {
  const pairs = picks.filter((pick) => pick.name).map((pick) => [columnOf(pick), pick.name]);
  return new Map(pairs.filter(([column]) => column !== undefined));
}

export const columnOf = ({ record, value }) =>
  Object.entries(record ?? {}).find(([, held]) => [held].flat().includes(value))?.[0];
