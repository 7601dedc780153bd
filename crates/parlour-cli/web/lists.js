// Long lists. None is cut without its count, and a way to the rest.
/** @import { Child } from "./types" */
import { button, h, hint } from "./dom.js";

/** One press adds this many at most, so that the page stays quick. */
const LONGEST_STRIDE = 1000;
/** By list: how many the user has asked to see. @type {Map<string, number>} */
const lengths = new Map();

/** @param {string} list @param {number} usual */
export const lengthOf = (list, usual) => lengths.get(list) ?? usual;

/** Nothing, if all are shown. @param {string} list @param {string} noun @param {number} shown @param {number} total @param {() => unknown} refresh */
export function rest(list, noun, shown, total, refresh) {
  const more = Math.min(total - shown, LONGEST_STRIDE);
  const show = () => (lengths.set(list, shown + more), refresh());
  return more > 0 && h("p", { class: "hint rest" }, `${shown} of ${total} ${noun} are shown. `, button(`Show ${more} more`, show, { class: "link" }));
}

/** The first of a list that the page has whole, and the way to the rest.
 * @template T @param {string} noun @param {T[]} all @param {number} usual @param {(shown: T[]) => Child} draw @param {() => unknown} refresh
 * @returns {Child} */
export function listed(noun, all, usual, draw, refresh) {
  const shown = all.slice(0, lengthOf(noun, usual));
  return [draw(shown), rest(noun, noun, shown.length, all.length, refresh)];
}

/** @param {string} label @param {{search: string}} filter @param {() => unknown} refresh */
export function searchBox(label, filter, refresh) {
  const box = h("input", { type: "search", placeholder: "Search", "aria-label": label, value: filter.search });
  box.addEventListener("input", () => ((filter.search = box.value), refresh()));
  return box;
}

/** @param {{search: string}} filter @param {string} text */
export const fits = ({ search }, text) => search.toLowerCase().split(/\s+/).every((word) => text.toLowerCase().replaceAll("_", " ").includes(word.replaceAll("_", " ")));

/** For a list that is made of the story's events. @param {number} wholeFrom */
export const lostEvents = (wholeFrom) => wholeFrom > 1 && hint(`Some events from before number ${wholeFrom} are forgotten, and are not counted here.`);
