// A menu of formats beside a link that downloads the chosen one.

import { address, get } from "../../api.js";
import { h } from "../../dom.js";

let formats;

/** Its `show(query, label)` keeps it in step with what is on screen. */
export async function downloadControl(crawl, what, query = {}) {
  formats ??= (await get("api/server", {}, crawl.signal)).formats;
  const link = h("a.button", { download: true });
  const menu = h("select", { "aria-label": "File format", onchange: () => show(query, link.text) }, formats.map((value) => h("option", { value }, value.toUpperCase())));

  function show(wanted, label = "Download") {
    query = wanted;
    Object.assign(link, { text: label, href: address(crawl.path("export", what), { ...query, format: menu.value }) });
  }

  show(query);
  return Object.assign(h(".actions", menu, link), { show });
}
