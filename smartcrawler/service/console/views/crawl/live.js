// One crawl, as its views see it: always as of the server's latest word.

import { crawlPath, get, send } from "../../api.js";
import { route } from "../../widgets.js";

const RELOAD_EVERY = 1500;

export class LiveCrawl {
  #watchers = [];
  #reloads = [];
  #events;

  constructor(name, now, server, signal) {
    Object.assign(this, { name, now, server, signal, trouble: "" });
    signal.addEventListener("abort", () => this.#events?.close());
    document.addEventListener("visibilitychange", () => this.listen(), { signal });
    addEventListener("signedin", () => this.listen(), { signal });
  }

  path = (...parts) => crawlPath(this.name, ...parts);
  link = (parts, query) => route(["crawls", this.name, ...parts], query);
  databaseLink = (id, tab = "table", query = {}) => this.link(["databases", id, tab], query);
  get = (parts, query) => get(this.path(...parts), query, this.signal);

  get isRunning() {
    return ["running", "queued"].includes(this.now.state);
  }

  /** Nothing more can be asked of it. */
  get isOver() {
    return this.now.state === "cancelled";
  }

  async send(method, parts, body) {
    const answer = await send(method, this.path(...parts), body);
    this.#tell(await this.get([]));
    this.listen();
    await Promise.all(this.#reloads.map((reload) => reload()));
    return answer;
  }

  watch(watcher) {
    this.#watchers.push(watcher);
    watcher(this.now);
  }

  /** Load now, and again whenever the crawl has moved on or was told something. */
  async keepLoaded(load) {
    const mark = () => JSON.stringify([this.now.state, this.now.totals, this.now.status, this.now.options]);
    let loaded = mark();
    await load();
    // A failure shows in the heading, through the event stream. This only tries again.
    const reload = (current = mark()) => load().then(() => (loaded = current), () => {});
    this.#reloads.push(reload);
    const again = async () => {
      if (mark() !== loaded) await reload();
      if (!this.signal.aborted) setTimeout(again, RELOAD_EVERY);
    };
    setTimeout(again, RELOAD_EVERY);
  }

  /** The stream ends when the crawl rests, and the browser opens it again every few seconds.
      A hidden tab lets go of it, since a browser has only six connections to a server. */
  listen() {
    this.#events?.close();
    if (document.hidden || this.signal.aborted) return;
    const events = (this.#events = new EventSource(this.path("events")));
    let hasHeard = false;
    events.onmessage = ({ data }) => ((hasHeard = true), this.#tell(JSON.parse(data)));
    events.onerror = () => {
      if (!hasHeard) this.get([]).then((now) => this.#tell(now), (error) => this.#tell(this.now, error.message));
      hasHeard = false;
    };
  }

  #tell(now, trouble = "") {
    Object.assign(this, { now, trouble });
    for (const watcher of this.#watchers) watcher(now);
  }
}
