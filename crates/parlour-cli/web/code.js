// A text area over a coloured copy of itself, with a list of completions.
/** @import { Child, Completions, Mark, Position, Range } from "./types" */
import { oneAtATime } from "./api.js";
import { h } from "./dom.js";

const [INDENT, MOST_OFFERED] = ["  ", 50];
const OPENS_A_BLOCK = /^\s*(world|exchange|consider|theory|trigger|accepted|rejected|way|test|scheme|gathering|goal|plan|action|at start)\b[^:]*$/;

/** @param {string} text @param {Mark[]} marks @returns {Child} */
function painted(text, marks) {
  const edges = [...new Set([0, text.length, ...marks.flatMap((mark) => [mark.from, mark.to])])].filter((edge) => edge <= text.length).sort((one, other) => one - other);
  return edges.slice(1).map((end, index) => {
    const kinds = marks.filter((mark) => mark.from <= edges[index] && end <= mark.to).map((mark) => mark.kind);
    return kinds.length > 0 ? h("span", { class: kinds.join(" ") }, text.slice(edges[index], end)) : text.slice(edges[index], end);
  });
}

/** @param {{changed: () => void, moved: () => void, complete: (at: Position) => Promise<Completions>}} host */
export function codeEditor(host) {
  const copy = h("div", { class: "painted", "aria-hidden": "true" });
  const area = h("textarea", { "aria-label": "Source", spellcheck: "false", autocapitalize: "off", "aria-controls": "completions", "aria-description": "Press Escape, and then Tab, to leave." });
  const menu = h("ul", { id: "completions", role: "listbox", "aria-label": "Completions", hidden: true });
  const page = h("div", { class: "page" }, copy, area, menu);
  const root = h("div", { class: "code" }, page);
  /** What each line of the copy was drawn from. @type {string[]} */
  let drawn = [];
  /** By a line's text, so that its colours move with it until the next check. @type {Map<string, Mark[]>} */
  let known = new Map();
  /** @type {{all: Completions["all"], range: Range, picked: number} | undefined} */
  let offer;
  let [isLeaving, isAsked] = [false, false];

  /** @param {number} offset @returns {Position} */
  function positionOf(offset) {
    const before = area.value.slice(0, offset).split("\n");
    return { line: before.length - 1, character: before[before.length - 1].length };
  }
  /** @param {Position} position */
  const offsetOf = ({ line, character }) => area.value.split("\n", line).reduce((sum, text) => sum + text.length + 1, 0) + character;

  /** Draws only the lines that differ. @param {Map<number, Mark[]>} [marks] By line. */
  function paint(marks) {
    const lines = area.value.split("\n");
    if (marks) known = new Map(lines.map((text, line) => [text, marks.get(line)?.filter((mark) => !mark.isProblem) ?? []]));
    const own = lines.map((text, line) => (marks ? marks.get(line) : known.get(text)) ?? []);
    const keys = lines.map((text, line) => text + JSON.stringify(own[line]));
    let [start, tail] = [0, 0];
    while (start < Math.min(keys.length, drawn.length) && keys[start] === drawn[start]) start++;
    while (start + tail < Math.min(keys.length, drawn.length) && keys.at(-1 - tail) === drawn.at(-1 - tail)) tail++;
    const [old, fresh] = [[...copy.children], document.createDocumentFragment()];
    for (const line of old.slice(start, drawn.length - tail)) line.remove();
    for (let line = start; line < keys.length - tail; line++) {
      fresh.append(h("div", { class: own[line].find((mark) => mark.isProblem)?.kind.concat("-line") }, painted(lines[line], own[line])));
    }
    copy.insertBefore(fresh, old[drawn.length - tail] ?? null);
    drawn = keys;
  }

  /** It can be undone, as typing can. @param {Range} range @param {string} text */
  function replace({ start, end }, text) {
    area.focus({ preventScroll: true });
    area.setSelectionRange(offsetOf(start), offsetOf(end));
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  function close() {
    [offer, menu.hidden] = [undefined, true];
    area.removeAttribute("aria-activedescendant");
  }

  /** @param {number} index */
  function take(index) {
    if (offer) replace(offer.range, offer.all[index].text);
    close();
  }

  /** @param {Position} position */
  function placeMenu({ line, character }) {
    const [walker, place] = [document.createTreeWalker(copy.children[line], NodeFilter.SHOW_TEXT), document.createRange()];
    place.selectNode(copy.children[line]);
    for (let left = character, node = walker.nextNode(); node && left >= 0; left -= node.textContent?.length ?? 0, node = walker.nextNode()) {
      if (left <= (node.textContent?.length ?? 0)) place.setStart(node, left), place.collapse(true);
    }
    const [at, frame, view] = [place, page, root].map((own) => own.getBoundingClientRect());
    const top = at.bottom + menu.offsetHeight > view.bottom && at.top - menu.offsetHeight > view.top ? at.top - menu.offsetHeight : at.bottom;
    Object.assign(menu.style, { left: `${Math.max(Math.min(at.left - frame.left, frame.width - menu.offsetWidth - 8), 0)}px`, top: `${top - frame.top}px` });
  }

  function showOffer() {
    if (!offer) return;
    menu.replaceChildren(...offer.all.map(({ text, sort }, index) => h("li",
      { id: `completion-${index}`, role: "option", "aria-selected": String(index === offer?.picked), onmousedown: (event) => (event.preventDefault(), take(index)) }, text, h("small", {}, sort))));
    menu.hidden = false;
    area.setAttribute("aria-activedescendant", `completion-${offer.picked}`);
    placeMenu(offer.range.start);
    menu.scrollTop = /** @type {HTMLElement} */ (menu.children[offer.picked]).offsetTop - menu.clientHeight / 2;
  }

  const complete = oneAtATime(async () => {
    const [text, caret] = [area.value, area.selectionStart];
    const { range, all } = await host.complete(positionOf(caret));
    if (area.value !== text || area.selectionStart !== caret || document.activeElement !== area) return;
    if (!isAsked && !/[\p{L}_{.$]$/u.test(text.slice(0, caret))) return close();
    const typed = text.slice(offsetOf(range.start), caret);
    const fitting = all.filter((own) => own.text.replace(/^"/, "").toLowerCase().startsWith(typed.toLowerCase()));
    // A word that is whole already needs nothing, and Enter after it must start a line.
    if (fitting.length === 0 || fitting.some((own) => own.text === typed)) return close();
    offer = { all: fitting.slice(0, MOST_OFFERED), range, picked: 0 };
    showOffer();
  });

  /** @param {boolean} isOutward */
  function indent(isOutward) {
    const [start, end] = [positionOf(area.selectionStart), positionOf(area.selectionEnd)];
    if (!isOutward && start.line === end.line) return replace({ start, end }, INDENT);
    const lines = area.value.split("\n").slice(start.line, end.line + 1);
    const text = lines.map((line) => (isOutward ? line.replace(/^( {1,2}|\t)/, "") : INDENT + line)).join("\n");
    replace({ start: { ...start, character: 0 }, end: { ...end, character: lines[lines.length - 1].length } }, text);
    if (start.line < end.line) area.selectionStart -= text.length;
  }

  /** @param {KeyboardEvent} event @returns {unknown} False if the browser is to have it. */
  function press({ key, ctrlKey, shiftKey }) {
    const wasLeaving = isLeaving;
    if (key !== "Shift") isLeaving = key === "Escape";
    if (ctrlKey && key === " ") return (isAsked = true), complete();
    if (offer && (key === "ArrowDown" || key === "ArrowUp")) {
      offer.picked = (offer.picked + (key === "ArrowDown" ? 1 : offer.all.length - 1)) % offer.all.length;
      return showOffer();
    }
    if (offer && (key === "Enter" || key === "Tab")) return take(offer.picked);
    close();
    if (key === "Tab" && !wasLeaving) return indent(shiftKey);
    if (key !== "Enter") return false;
    const line = area.value.slice(area.value.lastIndexOf("\n", area.selectionStart - 1) + 1, area.selectionStart);
    return void document.execCommand("insertText", false, `\n${/^[ \t]*/.exec(line)?.[0]}${OPENS_A_BLOCK.test(line) ? INDENT : ""}`);
  }

  area.addEventListener("keydown", (event) => !event.isComposing && press(event) !== false && event.preventDefault());
  area.addEventListener("input", (event) => {
    isAsked = false;
    paint();
    host.changed();
    if (event instanceof InputEvent && event.inputType === "insertText" && /^[\p{L}_{.$]$/u.test(event.data ?? "")) complete();
  });
  for (const name of ["blur", "click"]) area.addEventListener(name, close);
  for (const name of ["keyup", "click"]) area.addEventListener(name, host.moved);

  /** @param {Position} position */
  function goTo(position) {
    area.setSelectionRange(offsetOf(position), offsetOf(position));
    area.focus({ preventScroll: true });
    copy.children[position.line]?.scrollIntoView({ block: "center" });
    host.moved();
  }

  /** @param {string} text @param {boolean} isReadOnly */
  function set(text, isReadOnly) {
    const caret = area.selectionStart;
    Object.assign(area, { value: text, readOnly: isReadOnly }).setSelectionRange(caret, caret);
    paint();
  }
  return { root, paint, replace, goTo, set, text: () => area.value, line: () => positionOf(area.selectionStart).line };
}
