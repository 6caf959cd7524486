// The router. A view is an async function from the address to its elements.

import { send } from "./api.js";
import { fill, h } from "./dom.js";
import { crawlView } from "./views/crawl/crawl.js";
import { crawlsView } from "./views/crawls.js";
import { newCrawlView } from "./views/new-crawl.js";
import { referenceView } from "./views/reference.js";
import { empty, field, form } from "./widgets.js";
import { capital } from "./words.js";

const VIEWS = new Map([["", crawlsView], ["new", newCrawlView], ["api", referenceView], ["crawls", crawlView]]);
const main = document.querySelector("main");
let leaving = new AbortController();
let shownPath;

async function show() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const [path, search] = location.hash.replace(/^#\/?/, "").split("?");
  let content;
  main.ariaBusy = "true";
  try {
    const [first, ...parts] = path.split("/").map(decodeURIComponent);
    if (!VIEWS.has(first)) throw Object.assign(new Error("There is no such page."), { status: 404 });
    content = await VIEWS.get(first)({ parts, query: Object.fromEntries(new URLSearchParams(search)), signal });
  } catch (error) {
    content = error.status === 401 ? signIn() : failure(error);
  }
  if (signal.aborted) return;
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
  return h(".card", { role: "alert" }, empty(title, capital(error.message), h(".actions", actions)));
}

function signIn() {
  const token = h("input", { name: "token", type: "password", required: true, autofocus: true });
  const hint = "It is the value of SMARTCRAWLER_TOKEN, or else in the file named token in the server's directory.";
  const submit = () => send("POST", "api/session", { token: token.value }).then(show);
  return h(".card.slim", h("h1", "Sign in"), form(field("Token", token, hint), h("button.primary", "Sign in"), submit));
}

addEventListener("hashchange", show);
show();
