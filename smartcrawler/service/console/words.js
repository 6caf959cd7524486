// Numbers, times and values as people read them.

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
/** An address or a host at the start keeps its case. */
export const capital = (text) =>
  /^\S*[./]\S/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
export const valueText = (value) => [value ?? []].flat().join("; ");

/** Without a prototype, so that a field named "constructor" is a field like any other. */
export const dictionary = (object) => Object.assign(Object.create(null), object);

export const dateTime = (seconds) =>
  new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
export const clock = (seconds) => new Date(seconds * 1000).toLocaleTimeString("en-GB");

export function duration(seconds) {
  const [unit, size] = [["d", 86400], ["h", 3600], ["min", 60]].find(
    ([, size]) => seconds >= 2 * size,
  ) ?? ["s", 1];
  return `${Math.round(seconds / size)} ${unit}`;
}

export function queryText(values) {
  const given = Object.entries(values).filter(([, value]) => value !== "");
  return given.map(([name, value]) => `${name} = ${value}`).join(", ") || "the empty search";
}

export const shortUrl = (url) => url.replace(/^https?:\/\/(www\.)?/, "");

/** The server words its reasons for the command line too. Here, a setting has the name of its field. */
const ON_SCREEN = [
  [/reached --max-pages (\d+)/g, (_, most) => `reached the limit of ${counted(Number(most), "request")} in all`],
  [/reached --max-requests-per-(site|domain) (\d+)/g, (_, what, most) => `reached the limit of ${counted(Number(most), "request")} to one ${what}`],
  [/--scope or --seeds-only/g, "“Scope” or “Stay on these sites”"],
  [/outside --scope/g, "outside the scope"],
  [/--no-render has turned the browser off: crawl again with --render/g, "“Run JavaScript where needed” is off"],
  [/needs --render/g, "needs a browser"],
  [/--from and --to/g, "the dates that you gave"],
  [/`crawl --refresh`/g, "a refresh"],
  [/give --allow-net/g, "start the server with --allow-net"],
];

export const sentence = (text) => capital(ON_SCREEN.reduce((said, [flag, words]) => said.replace(flag, words), text));
