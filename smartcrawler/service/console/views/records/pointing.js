// An archived page to point at. It sits inert in a sandbox, under a pane of ours that takes the
// pointer and the keys and draws the boxes, so nothing on the page can be followed or imitate them.

import { fill, h } from "../../dom.js";

const ABOVE_THE_RECORD = 70;
const LARGEST_PAGE = 30000;

export const textOf = (node) => (node.innerText ?? node.textContent).replace(/\s+/g, " ").trim();

/** `onPick` gets a text node. The page opens at the first one for which `isStart` holds. */
export function pointablePage(url, onPick, isStart) {
  const frame = h("iframe", { src: url, sandbox: "allow-same-origin", inert: true, title: "The archived page", onload: prepare });
  const [boxes, pointer, spoken] = [h(""), h(""), h("span.unseen", { "aria-live": "polite" })];
  const label = "The page's values. Arrow keys move, and Enter picks.";
  const glass = h(".glass", { tabindex: 0, role: "application", "aria-label": label, onkeydown: press }, boxes, pointer, spoken);
  const sheet = h(".sheet", frame, glass);
  const viewport = h(".viewport", sheet);
  let [texts, picks, current] = [[], [], null];

  function prepare() {
    const page = frame.contentDocument;
    const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT);
    for (texts = []; walker.nextNode(); ) {
      if (walker.currentNode.data.trim() && rectangle(walker.currentNode).width) texts.push(walker.currentNode);
    }
    fit();
    new ResizeObserver(fit).observe(viewport);
    moveTo(texts.find(isStart));
    if (current) viewport.scrollTop = rectangle(current).top - ABOVE_THE_RECORD;
    glass.dataset.ready = "true";
  }

  function fit() {
    const root = frame.contentDocument?.documentElement;
    if (!root) return;
    const { scrollLeft, scrollTop } = viewport;
    sheet.style.width = `${viewport.clientWidth}px`;
    frame.style.height = `${viewport.clientHeight}px`;
    sheet.style.width = `${Math.min(root.scrollWidth, LARGEST_PAGE)}px`;
    frame.style.height = `${Math.min(root.scrollHeight, LARGEST_PAGE)}px`;
    viewport.scrollTo(scrollLeft, scrollTop);
    show(picks);
    if (pointer.firstChild) moveTo(current);
  }

  function rectangle(node) {
    const range = node.ownerDocument.createRange();
    range.selectNodeContents(node);
    return range.getBoundingClientRect();
  }

  function box(selector, node, name) {
    const { left, top, width, height } = rectangle(node);
    const style = { left: `${left - 4}px`, top: `${top - 3}px`, width: `${width + 8}px`, height: `${height + 6}px` };
    return h(selector, { style }, name && h("span", name));
  }

  function nearest(candidates, x, y) {
    const distance = (node) => {
      const { left, right, top, bottom } = rectangle(node);
      return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    };
    const [best] = candidates.map((node) => [node, distance(node)]).sort((a, b) => a[1] - b[1]);
    return best?.[0];
  }

  function under({ offsetX, offsetY }) {
    const element = frame.contentDocument.elementFromPoint(offsetX, offsetY);
    return nearest(texts.filter((node) => element?.contains(node)), offsetX, offsetY);
  }

  function moveTo(node) {
    current = node;
    fill(pointer, node && box(".box", node));
  }

  function press(event) {
    const sideways = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const vertical = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!sideways && !vertical && event.key !== "Enter") return;
    event.preventDefault();
    if (event.key === "Enter") return current && onPick(current);
    moveTo((current ? (sideways ? texts[texts.indexOf(current) + sideways] : lineAway(vertical)) : texts[0]) ?? current);
    pointer.firstChild?.scrollIntoView({ block: "nearest", inline: "nearest" });
    spoken.textContent = current ? textOf(current) : "";
  }

  function lineAway(direction) {
    const { left, top, bottom } = rectangle(current);
    const isBeyond = (node) => (direction > 0 ? rectangle(node).top >= bottom - 1 : rectangle(node).bottom <= top + 1);
    return nearest(texts.filter(isBeyond), left, direction > 0 ? bottom : top);
  }

  function show(all) {
    picks = all;
    fill(boxes, picks.map((pick) => box(".box.picked", pick.node, pick.name)));
  }

  glass.addEventListener("pointermove", (event) => moveTo(under(event)));
  glass.addEventListener("pointerleave", () => fill(pointer));
  glass.addEventListener("click", (event) => {
    moveTo(under(event));
    if (current) onPick(current);
  });
  return { element: viewport, show, focus: () => glass.focus({ preventScroll: true }) };
}
