// From the values that were pointed at to example records.

import { dictionary } from "../../words.js";

const SHORTEST_TELLING = 4;

const bare = (text) => text.replace(/\s+/g, "");

/** Gives a function from a node to the record that it stands in, or null. */
export function recordFinder(records) {
  const texts = records.map((record) => record.texts.map(bare));
  const wholes = texts.map((own) => own.join("\n"));
  const isTelling = (text, at) => text.length >= SHORTEST_TELLING && !wholes.some((whole, other) => other !== at && whole.includes(text));
  const telling = texts.map((own, at) => own.filter((text) => isTelling(text, at)));

  function within(node) {
    const text = bare(node.textContent);
    const has = (value) => text.includes(value);
    const found = records.filter((_, at) => telling[at].some(has) || (texts[at].length && texts[at].every(has)));
    const kinds = new Set(found.map((record) => record.texts.join("\n")));
    return kinds.size === 1 && records.length > found.length ? found.slice(0, 1) : found;
  }

  return (node) => {
    if (records.length === 1) return records[0];
    for (let inner = node; inner.parentElement; inner = inner.parentElement) {
      const found = within(inner.parentElement);
      if (found.length === 1) return found[0];
      if (!found.length) continue;
      // A record may be several neighbours with no element around them, as a <dt> and its <dd>.
      for (let before = inner; before; before = before.previousSibling) {
        const above = within(before);
        if (above.length) return above.length === 1 && (before === inner || !isLike(before, inner)) ? above[0] : null;
      }
      break;
    }
    return null;
  };
}

const isLike = (one, other) => one.nodeName === other.nodeName && one.className === other.className && one.childElementCount === other.childElementCount;

/** Whether two nodes stand at the same place in their records. */
export function isSamePlace(one, other) {
  const step = (element) => `${element.nodeName}.${element.className}:${element.cellIndex ?? ""}`;
  const path = (node) => [node.parentElement, node.parentElement.closest("td") ?? node.parentElement.parentElement].filter(Boolean).map(step).join(" ");
  return path(one) === path(other);
}

/** Picks in one record make one example. Outside the records, using a name again begins the next. */
export function examplesOf(picks) {
  const uses = new Map();
  const use = (name) => uses.set(name, (uses.get(name) ?? 0) + 1).get(name);
  const groups = [...Map.groupBy(picks, (pick) => pick.record ?? use(pick.name)).values()];
  const example = (group) => {
    const fields = dictionary();
    for (const [name, same] of Map.groupBy(group, (pick) => pick.name)) fields[name] = same.length > 1 ? same.map((pick) => pick.value) : same[0].value;
    return fields;
  };
  return { examples: groups.map(example), records: groups.map(([pick]) => pick.record?.id ?? null) };
}
