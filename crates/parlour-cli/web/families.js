// Family trees, from a world's lives or else from its facts `parent` and `married`.
/** @import { Child, Life, Panel, Tie } from "./types" */
import { ask, askIfAny } from "./api.js";
import { button, fill, h, hint } from "./dom.js";
import { personLink } from "./events.js";
import { portrait } from "./figure.js";
import { fits, listed, searchBox } from "./lists.js";
import { state } from "./state.js";

/** So many families are listed at first, and trees of so few people between them are all drawn at once. */
const [USUAL, FEW] = [60, 60];
const filter = { search: "", founder: "" };

/** @returns {Promise<Life[]>} */
async function lives() {
  if (state.outline.has_lives) return ask({ query: "lineage" });
  /** @type {(Tie[] | undefined)[]} */
  const [parents = [], marriages = []] = await Promise.all(["parent", "married"].map((kind) => askIfAny({ query: "ties", kind })));
  const [children, forebears, spouses] = [Map.groupBy(parents, (tie) => tie.from), Map.groupBy(parents, (tie) => tie.to), Map.groupBy(marriages, (tie) => tie.from)];
  return [...state.names].map(([id, name]) => ({
    id, name, parents: forebears.get(id)?.map((tie) => tie.from) ?? [], children: children.get(id)?.map((tie) => tie.to) ?? [], spouses: spouses.get(id)?.map((tie) => tie.to) ?? [] }));
}

/** @param {Life} life */
function kinsman({ id, name, born, died, left, age }) {
  const dates = died ? `${born}–${died}` : left ? `left in ${left}` : born !== undefined && `aged ${age}`;
  const face = h("canvas", { width: 48, height: 60, "aria-hidden": "true" });
  portrait(face, state.frame.people.find((own) => own.id === id) ?? { id });
  return h("div", { class: `kinsman ${died || left ? "gone" : ""} ${id === state.chosen ? "chosen" : ""}` }, face,
    state.names.has(id) ? personLink(id, name) : name, h("small", {}, dates));
}

/** Someone and all who come of them, each once. `met` gathers everyone in it.
 * @param {Life} life @param {Map<string, Life>} all @param {Set<string>} met @returns {() => Child} */
function line(life, all, met) {
  const known = (/** @type {string[]} */ ids) => ids.flatMap((id) => all.get(id) ?? []);
  const partners = known([...new Set([...life.spouses, ...known(life.children).flatMap((child) => child.parents)])].filter((id) => id !== life.id));
  const children = known(life.children).filter((child) => !met.has(child.id));
  for (const { id } of [life, ...partners, ...children]) met.add(id);
  const branches = children.map((child) => line(child, all, met));
  return () => h("li", {}, h("div", { class: "couple" }, kinsman(life), partners.map((partner) => h("div", { class: "partner" }, life.spouses.includes(partner.id) ? "m." : "with", kinsman(partner)))),
    branches.length > 0 && h("ul", {}, branches.map((draw) => draw())));
}

/** Each starts from someone with no parents, and none is all within another. @param {Life[]} everyone */
function trees(everyone) {
  const [all, covered] = [new Map(everyone.map((life) => [life.id, life])), new Set()];
  const grown = everyone.filter((life) => life.parents.length === 0 && life.children.length + life.spouses.length > 0).map((founder) => {
    const members = /** @type {Set<string>} */ (new Set());
    return { founder, members, draw: line(founder, all, members), names: () => [...members].map((id) => all.get(id)?.name).join(" ") };
  });
  return grown.sort((one, other) => other.members.size - one.members.size).filter(({ founder, members }) => {
    const isNew = !covered.has(founder.id);
    for (const id of members) covered.add(id);
    return isNew;
  });
}

/** @returns {Panel} */
export function families() {
  const [list, shown] = [h("div", { class: "scroll feed" }), h("div", { class: "scroll" })];
  async function refresh() {
    const all = trees(await lives()).filter((tree) => fits(filter, tree.names()));
    const current = all.find((tree) => tree.founder.id === filter.founder) ?? all.find((tree) => tree.members.has(state.chosen)) ?? all[0];
    const isSmall = all.reduce((sum, tree) => sum + tree.members.size, 0) <= FEW;
    const entry = (/** @type {typeof all[0]} */ { founder, members }) => button([h("span", { class: "meta" }, `${members.size} people`), `${founder.name}'s family`],
      () => ((filter.founder = filter.founder === founder.id ? "" : founder.id), refresh()), { class: "event", "aria-pressed": String(founder === current.founder && !(isSmall && !filter.founder)) });
    fill(list, listed("families", all, USUAL, (some) => some.map(entry), refresh));
    fill(shown, current ? (isSmall && !filter.founder ? all : [current]).map((tree) => h("ul", { class: "tree", "aria-label": `${tree.founder.name}'s family` }, tree.draw())) : hint(filter.search ? "No family has anyone of that name." : "Nobody has a parent or a spouse yet."));
  }
  return { refresh, root: h("div", { class: "panel listed narrow" }, h("div", { class: "panel" }, h("div", { class: "row tools" }, searchBox("Search the families", filter, refresh)), list), shown) };
}
