// Building elements. A string is always text: the server's policy forbids every other way in.

export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag || "div"), classes, properties, children);
}

export function svg(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return build(element, classes, properties, children);
}

function build(element, classes, properties, children) {
  if (classes.length) element.classList.add(...classes);
  if (properties?.constructor !== Object) [properties, children] = [{}, [properties, children]];
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (isShown(value)) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...nodes(children));
  return element;
}

const isShown = (value) => value !== null && value !== undefined && value !== false;
const nodes = (children) => children.flat(Infinity).filter(isShown);

/** Replace an element's children. Keyboard focus goes to the successor with the same key. */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const key = focused && keyOf(focused);
  const scrolled = parent.querySelector(".scroll")?.scrollLeft;
  parent.replaceChildren(...nodes(children));
  if (scrolled) parent.querySelector(".scroll")?.scrollTo(scrolled, 0);
  if (!key) return;
  const candidates = [...parent.querySelectorAll("[data-key], a")];
  candidates.find((element) => keyOf(element) === key)?.focus({ preventScroll: true });
}

const keyOf = (element) => element.dataset.key ?? element.getAttribute("href");

/** A part of a live view, drawn again only when its data differs. */
export function part(selector, draw) {
  const element = h(selector);
  let last;
  element.show = (data) => {
    const now = JSON.stringify(data);
    if (now !== last) fill(element, draw(data));
    last = now;
  };
  return element;
}
