// Calls to the server. A failure is an Error with the server's own message.

export function address(path, query = {}) {
  const given = Object.entries(query).flatMap(([name, value]) => [value].flat().map((one) => [name, one])).filter(([, value]) => value || value === 0);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const crawlPath = (name, ...rest) =>
  ["api/crawls", ...[name, ...rest].map(encodeURIComponent)].join("/");

export const get = (path, query, signal) => call(address(path, query), { signal });

export const getText = (path, signal) => answer(path, { signal }).then((response) => response.text());

export const send = (method, path, body, signal) =>
  call(path, {
    method,
    signal,
    headers: { "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });

export async function everything(path, query, signal) {
  const items = [];
  let cursor;
  do {
    const page = await get(path, { ...query, cursor, limit: 500 }, signal);
    items.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return items;
}

const call = (url, options) => answer(url, options).then((response) => (response.status === 204 ? null : response.json()));

async function answer(url, options) {
  let response;
  try {
    response = await fetch(url, options);
  } catch (error) {
    if (error.name === "AbortError") throw error;
    throw new Error("The server does not answer. Is smartcrawler serve still running?");
  }
  if (response.ok) return response;
  if (response.status === 401 && url !== "api/session") {
    dispatchEvent(new Event("signedout"));
    throw new Error("You had been signed out, so that was not done. Try again.");
  }
  const body = await response.json().catch(() => null);
  const message = body?.error?.message ?? `The server answered with status ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}
