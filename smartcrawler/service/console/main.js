// The router. A view is an async function from the address to its elements.

import { fill, h } from "./dom.js";
import { guardSession } from "./session.js";
import { crawlView } from "./views/crawl/crawl.js";
import { crawlsView } from "./views/crawls.js";
import { newCrawlView } from "./views/new-crawl.js";
import { referenceView } from "./views/reference.js";
import { closeDialogs, empty, noSuchPage } from "./widgets.js";
import { sentence } from "./words.js";

const VIEWS = new Map([["", crawlsView], ["new", newCrawlView], ["api", referenceView], ["crawls", crawlView]]);
const main = document.querySelector("main");
let leaving = new AbortController();
let shownPath;
let hasFailed = false;

async function show() {
  leaving.abort();
  closeDialogs();
  const { signal } = (leaving = new AbortController());
  const [path, search] = location.hash.replace(/^#\/?/, "").split("?");
  let content, failed;
  main.ariaBusy = "true";
  try {
    const [first, ...parts] = path.split("/").map(decodeURIComponent);
    if (!VIEWS.has(first)) throw noSuchPage();
    content = await VIEWS.get(first)({ parts, query: Object.fromEntries(new URLSearchParams(search)), signal });
  } catch (error) {
    content = failed = failure(error);
  }
  if (signal.aborted) return;
  hasFailed = Boolean(failed);
  fill(main, content);
  main.ariaBusy = null;
  document.title = [main.querySelector("h1")?.textContent, "SmartCrawler"].filter(Boolean).join(" · ");
  if (path !== shownPath || !main.contains(document.activeElement)) {
    (main.querySelector("[autofocus]") ?? main).focus({ preventScroll: true });
  }
  if (path !== shownPath || search?.includes("cursor=")) scrollTo(0, 0);
  shownPath = path;
}

function failure(error) {
  const actions = [h("button", { onclick: show }, "Try again"), h("a.button", { href: "#/" }, "All crawls")];
  const title = error.status === 404 ? "Not found" : "That did not work";
  return h(".card", { role: "alert" }, empty(title, sentence(error.message), h(".actions", actions)));
}

guardSession(main);
addEventListener("signedin", () => hasFailed && show());
addEventListener("hashchange", show);
show();
