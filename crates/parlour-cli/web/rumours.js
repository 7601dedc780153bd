// A rumour's path from person to person.
/** @import { Happening, Panel, Rumour, Rumours } from "./types" */
import { ask } from "./api.js";
import { chart, label, pressable } from "./charts.js";
import { button, fill, h, hint, svg } from "./dom.js";
import { when } from "./events.js";
import { lengthOf, lostEvents, rest, searchBox } from "./lists.js";
import { nameOf, shell } from "./state.js";

/** @typedef {{id: string, heard?: Happening, told: Teller[]}} Teller */
const USUAL_TALES = 60;
const filter = { search: "", picked: /** @type {number | undefined} */ (undefined) };

/** Each hearer hangs from whoever first told them. @param {Happening[]} tellings */
function tree(tellings) {
  const [roots, known] = [/** @type {Teller[]} */ ([]), /** @type {Map<string, Teller>} */ (new Map())];
  for (const heard of tellings) {
    const from = heard.actor && heard.actor !== heard.target ? heard.actor : "";
    const [teller, id] = [known.get(from) ?? { id: from, told: [] }, heard.target ?? heard.actor ?? ""];
    if (known.has(id)) continue;
    if (!known.has(from)) roots.push(teller);
    const hearer = { id, heard, told: [] };
    known.set(from, teller).set(id, hearer);
    teller.told.push(hearer);
  }
  return roots;
}

/** @param {Rumour} rumour */
function path(rumour) {
  let rows = 0;
  /** @param {Teller} own @param {number} depth @param {number} above @returns {SVGElement} */
  function draw({ id, heard, told }, depth, above) {
    const [x, y, isDoubted] = [12 + depth * 22, 14 + 24 * rows++, heard?.belief?.believed === false];
    const version = heard?.belief?.text && heard.belief.text !== rumour.text ? ` as “${heard.belief.text}”` : "";
    const node = svg("g", { class: heard ? (isDoubted ? "node doubts" : "node") : "node chosen" }, svg("circle", { cx: x, cy: y, r: 5 }),
      label(x + 11, y, [nameOf(id) || "From nowhere", heard && svg("tspan", { class: "quiet", dx: 8 }, when(heard), isDoubted && ", and doubts it", version)], "start"));
    return svg("g", {}, heard && svg("path", { class: "branch", d: `M${x - 22} ${above + 5}V${y}H${x - 5}` }),
      heard ? pressable(node, heard.text, () => shell.explain({ event: heard.id })) : node, told.map((next) => draw(next, depth + 1, y)));
  }
  const shapes = tree(rumour.tellings).map((root) => draw(root, 0, 0));
  return [h("p", { class: "account" }, rumour.text), chart("Who told whom", 520, 24 * rows + 4, shapes),
    hint(`It was told ${rumour.times === 1 ? "once" : `${rumour.times} times`}. Each hearer hangs from whoever told them first.`)];
}

/** @returns {Panel} */
export function rumours() {
  const [list, shown] = [h("div", { class: "scroll feed" }), h("div", { class: "scroll" })];
  async function refresh() {
    /** @type {Rumours} */
    const { items, total, current, whole_from } =
      await ask({ inspector: "rumours", page: { search: filter.search, most: lengthOf("tales", USUAL_TALES) }, picked: filter.picked });
    fill(list, items.map((own) => button([h("span", { class: "meta" }, own.times === 1 ? "told once" : `told ${own.times} times`), own.text],
      () => ((filter.picked = own.id), refresh()), { class: "event", "aria-pressed": String(own.id === current?.id) })),
    rest("tales", "tales", items.length, total, refresh), lostEvents(whole_from));
    fill(shown, current ? path(current) : hint(filter.search ? "No tale fits that." : "Nobody has passed anything on yet."));
  }
  const tales = h("div", { class: "panel" }, h("div", { class: "row tools" }, searchBox("Search the tales", filter, refresh)), list);
  return { refresh, root: h("div", { class: "panel listed" }, tales, shown) };
}
