// A rumour's path from person to person.
/** @import { Happening, Panel, Rumour } from "./types" */
import { ask } from "./api.js";
import { chart, label, pressable } from "./charts.js";
import { button, fill, h, hint, svg } from "./dom.js";
import { when } from "./events.js";
import { nameOf, shell } from "./state.js";

/** @typedef {{id: string, heard?: Happening, told: Teller[]}} Teller */
let picked = -1;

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
  return [h("p", { class: "account" }, rumour.text), chart("Who told whom", 520, 24 * rows + 4, shapes)];
}

/** @returns {Panel} */
export function rumours() {
  const [list, shown] = [h("div", { class: "scroll feed" }), h("div", { class: "scroll" })];
  async function refresh() {
    /** @type {Rumour[]} */
    const all = await ask({ inspector: "rumours" });
    const current = all.find((own) => own.tellings[0].id === picked) ?? all[0];
    fill(list, all.map((own) => button([h("span", { class: "meta" }, own.times === 1 ? "told once" : `told ${own.times} times`), own.text],
      () => ((picked = own.tellings[0].id), refresh()), { class: "event", "aria-pressed": String(own === current) })));
    fill(shown, current ? path(current) : hint("Nobody has passed anything on yet."));
  }
  return { refresh, root: h("div", { class: "panel listed" }, list, shown) };
}
