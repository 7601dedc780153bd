// A rumour's path from person to person.
/** @import { Happening, Panel, Rumour, Rumours } from "./types" */
import { ask } from "./api.js";
import { button, fill, h, hint } from "./dom.js";
import { capital, eventLink, personLink, when, withNames } from "./events.js";
import { lengthOf, lostEvents, rest, searchBox } from "./lists.js";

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
  /** @param {Teller} teller @returns {HTMLElement} */
  function draw({ id, heard, told }) {
    const version = heard?.belief?.text && heard.belief.text !== rumour.text && h("p", { class: "version" }, "as “", withNames(heard.belief.text), "”");
    const isDoubted = heard?.belief?.believed === false;
    return h("li", {}, h("div", { class: isDoubted ? "teller doubts" : "teller" }, h("b", {}, id ? personLink(id) : "From nowhere"), " ",
      heard && h("span", { class: "hint" }, eventLink(heard.id, `${when(heard)}${isDoubted ? ", and doubts it" : ""}`)), version), told.length > 0 && h("ul", {}, told.map(draw)));
  }
  return [h("p", { class: "account" }, withNames(capital(rumour.text))), h("ul", { class: "grapevine", "aria-label": "Who told whom" }, tree(rumour.tellings).map(draw)),
    hint(`It was told ${rumour.times === 1 ? "once" : `${rumour.times} times`}. Each hearer hangs from whoever told them first.`)];
}

/** @returns {Panel} */
export function rumours() {
  const [list, shown] = [h("div", { class: "scroll feed" }), h("div", { class: "scroll" })];
  async function refresh() {
    /** @type {Rumours} */
    const { items, total, current, whole_from } =
      await ask({ inspector: "rumours", page: { search: filter.search, most: lengthOf("tales", USUAL_TALES) }, picked: filter.picked });
    fill(list, items.map((own) => button([h("span", { class: "meta" }, own.times === 1 ? "told once" : `told ${own.times} times`), capital(own.text)],
      () => ((filter.picked = own.id), refresh()), { class: "event", "aria-pressed": String(own.id === current?.id) })),
    rest("tales", "tales", items.length, total, refresh), lostEvents(whole_from));
    fill(shown, current ? path(current) : hint(filter.search ? "No tale fits that." : "Nobody has passed anything on yet."));
  }
  const tales = h("div", { class: "panel" }, h("div", { class: "row tools" }, searchBox("Search the tales", filter, refresh)), list);
  return { refresh, root: h("div", { class: "panel listed" }, tales, shown) };
}
