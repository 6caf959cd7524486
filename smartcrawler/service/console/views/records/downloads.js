// A menu of formats beside a link that downloads the chosen one.

import { address, get } from "../../api.js";
import { h } from "../../dom.js";

let formats;

export async function downloadControl(crawl, what, query = {}) {
  formats ??= (await get("api/server", {}, crawl.signal)).formats;
  const url = (format) => address(crawl.path("export", what), { ...query, format });
  const link = h("a.button", { href: url(formats[0]), download: true }, "Download");
  const onchange = ({ target }) => link.setAttribute("href", url(target.value));
  const menu = h("select", { "aria-label": "File format", onchange }, formats.map((value) => h("option", { value }, value.toUpperCase())));
  return h(".actions", menu, link);
}
