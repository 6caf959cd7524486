// The API's reference, drawn from its OpenAPI document.

import { get } from "../api.js";
import { h } from "../dom.js";
import { table } from "../widgets.js";

const TONES = { get: "violet", post: "good", put: "warn", patch: "warn", delete: "bad" };

export async function referenceView({ signal }) {
  const { paths, components } = await get("openapi.json", {}, signal);
  const operations = Object.entries(paths).flatMap(([path, methods]) => Object.entries(methods).map(([method, rest]) => ({ path, method, ...rest })));
  const takes = ({ parameters = [], requestBody }) => {
    const body = requestBody?.content["application/json"].schema.$ref.split("/").at(-1);
    const names = [...parameters.filter((one) => one.in === "query").map((one) => one.name), ...Object.keys(components.schemas[body]?.properties ?? {})];
    return h("code", names.join(", ") || "–");
  };
  const columns = [
    ["Method", ({ method }) => h(`span.badge.${TONES[method]}`, method.toUpperCase())],
    ["Path", (one) => [h("code", h("b", one.path)), h("span.hint", one.description?.replaceAll("`", ""))], "wide"],
    ["Takes", takes, "wide"],
  ];
  const groups = Map.groupBy(operations, (one) => one.tags[0]);
  return h(
    ".stack.reference",
    h("h1", "API"),
    h("p.muted", "Everything that the console does is a JSON request. The ", h("a", { href: "openapi.json" }, "OpenAPI document"), " has every shape."),
    [...groups].map(([tag, some]) => [h("h2", tag), h(".card.flush", table(tag, columns, some))]),
  );
}
