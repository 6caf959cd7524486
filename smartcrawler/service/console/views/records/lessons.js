// What has been taught of a table, what a lesson does, and undoing it.

import { h } from "../../dom.js";
import { button, card, notice, toast } from "../../widgets.js";
import { counted, dateTime, number, valueText } from "../../words.js";

const lessonsOf = async (crawl, form) => (await crawl.get(["forms", form, "lessons"])).items;
const title = ({ fields, replaces }) => `${replaces ? "The list is read anew, as" : "Taught"}: ${fields.join(", ")}`;

const undoButton = (crawl, form, lesson) =>
  button("button.small", "Undo", async () => {
    const { records } = await crawl.send("DELETE", ["forms", form, "lessons", lesson.number]);
    toast(`Undone. The table has ${counted(records, "record")}.`);
  });

export async function latestLesson(crawl, form, since) {
  const [lesson] = await lessonsOf(crawl, form);
  return lesson?.number === since && notice("good", h(".row.spread", h("span", title(lesson)), undoButton(crawl, form, lesson)));
}

export async function lessonList(crawl, form) {
  const lessons = await lessonsOf(crawl, form);
  const line = (lesson, at) => h(".row.spread", h("span", title(lesson), h("span.hint", dateTime(lesson.at))), at === 0 && undoButton(crawl, form, lesson));
  return lessons.length > 0 && card("What you have taught", lessons.map(line), lessons.length > 1 && h("span.hint", "The latest is undone first."));
}

export const isLoss = (effect) => effect.records_lost > 0 || effect.fields.some((field) => field.lost > 0);

export function effectOf(crawl, effect, nameOf) {
  const sum = (count) => effect.fields.reduce((total, field) => total + field[count], 0);
  const line = ({ field, gained, changed, lost, blank, blank_on: page, samples }) => {
    const counts = Object.entries({ gained, changed, lost }).filter(([, count]) => count);
    return h(
      "li",
      h("b", `${nameOf(field) || field}: `),
      counts.map(([what, count]) => `${number(count)} ${what}`).join(", ") || "no change",
      blank > 0 && !lost && [`, blank in ${number(blank)}`, page && [" (", h("a", { href: crawl.link(["pages", page]), target: "_blank" }, "see one"), ")"]],
      samples.map(([old, now]) => h("span.hint", h("del", valueText(old).slice(0, 80)), " → ", h("ins", valueText(now).slice(0, 80)))),
    );
  };
  return notice(
    isLoss(effect) ? "warn" : "good",
    h("h3", `In the whole table of ${counted(effect.records, "record")}`),
    h("p", `Records: ${number(effect.records_gained)} gained, ${number(effect.records_lost)} lost`),
    h("p", `Values: ${number(sum("gained"))} gained, ${number(sum("changed"))} changed, ${number(sum("lost"))} lost`),
    h("ul", effect.fields.map(line)),
  );
}
