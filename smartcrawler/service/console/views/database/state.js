// How far a database has come, in a word and in a sentence.

import { badge } from "../../widgets.js";
import { sentence } from "../../words.js";

const STATES = {
  "needs --render": "needs a browser",
  skipped: "passed over",
  done: "not harvested",
  waiting: "in line",
};

export function databaseState({ status, paused_by: pausedBy, is_harvested: isHarvested, completeness }) {
  if (pausedBy) return badge(isHarvested ? completeness : "not harvested");
  const isAtWork = ["waiting", "harvesting"].includes(status);
  if (isAtWork || !isHarvested) return badge(STATES[status] ?? status);
  return status === "done" ? badge(completeness) : [badge(completeness), " ", badge(STATES[status] ?? status)];
}

export function evidence({ status, status_reason: reason, is_harvested: isHarvested, evidence: said }) {
  const why = reason === status || (isHarvested && said.includes(reason)) ? "" : reason;
  return [isHarvested && said, why].filter(Boolean).map(sentence).join(". ");
}
