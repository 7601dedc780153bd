// Groups, guises and things: who belongs, who wears and who has, and what each group makes of everyone.
/** @import { Child, Entity, Panel, Regard } from "./types" */
import { ask, askAll } from "./api.js";
import { bar } from "./charts.js";
import { figure, fill, h, hint, section, table } from "./dom.js";
import { capital, factLink, personLink, withNames } from "./events.js";
import { fits, lengthOf, listed, rest, searchBox } from "./lists.js";
import { nameOf, quoted, state, uses } from "./state.js";

const [USUAL, CHIEF_SHARES, FAINTEST] = [8, 2, 0.005];
/** Standings are asked for one by one, so in a city only the first so many people are ranked. */
const MOST_RANKED = 300;

/** @param {string} list @param {string[]} ids @param {() => unknown} refresh @returns {Child} */
function people(list, ids, refresh) {
  const shown = ids.slice(0, lengthOf(list, 4 * USUAL));
  return [shown.map((id, index) => [index > 0 && ", ", personLink(id)]), rest(list, "people", shown.length, ids.length, refresh)];
}

/** @param {Entity} group @param {Entity[]} guises @param {() => unknown} refresh @returns {Promise<Child>} */
async function groupCard(group, guises, refresh) {
  const ids = uses("relations") ? [...guises.map((own) => own.id), ...state.names.keys()].slice(0, MOST_RANKED) : [];
  /** @type {{ok?: Regard}[]} */
  const answers = await askAll(ids.map((to) => ({ query: "regard", from: group.id, to })));
  const ranked = answers.flatMap(({ ok }, index) => (ok && Math.abs(ok.value) >= FAINTEST ? [{ id: ids[index], ...ok }] : []))
    .sort((one, other) => one.value - other.value);
  const strongest = Math.max(0.1, ...ranked.map((own) => Math.abs(own.value)));
  const row = (/** @type {Regard & {id: string}} */ { id, value, shares }) =>
    [personLink(id), bar(value, -strongest, strongest), shares.filter((share) => Math.abs(share.amount) >= FAINTEST).slice(0, CHIEF_SHARES).map((share) => h("div", {}, withNames(`${figure(share.amount)} ${share.text}`)))];
  return h("article", { class: "card" }, h("h2", {}, capital(group.name), h("small", { class: "hint" }, ` ${group.people.length} members`)), h("p", {}, people(group.id, group.people, refresh)),
    listed(`standings with ${group.name}`, ranked, USUAL, (shown) => table(["Least liked first", "Standing", "Chiefly"], shown.map(row)), refresh));
}

/** @param {string} label @param {(fitting: Entity[], all: Entity[], refresh: () => unknown) => Promise<Child[]>} draw @returns {Panel} */
function view(label, draw) {
  const [body, filter] = [h("div", { class: "scroll" }), { search: "" }];
  async function refresh() {
    /** @type {Entity[]} */
    const all = await ask({ query: "entities" });
    const drawn = await draw(all.filter((own) => fits(filter, [own.name, ...[...own.people, ...own.owners].map(nameOf)].join(" "))), all, refresh);
    fill(body, drawn.some(Boolean) ? drawn : hint("Nothing fits that."));
  }
  return { refresh, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, searchBox(label, filter, refresh)), body) };
}

export const groups = () => view("Search the groups", (fitting, all, refresh) => {
  const guises = all.filter((own) => own.nature === "guise");
  return Promise.all(fitting.filter((own) => own.nature === "group" && own.people.length > 0).map((own) => groupCard(own, guises, refresh)));
});

export const things = () => view("Search the things", async (fitting, _, refresh) => {
  const isAstray = (/** @type {Entity} */ thing) => thing.owners.some((owner) => !thing.people.includes(owner));
  const all = fitting.filter((own) => own.nature === "thing").sort((one, other) => Number(isAstray(other)) - Number(isAstray(one)));
  const holders = (/** @type {Entity} */ own) => own.people.map((id) => factLink(`${quoted(id)} has ${quoted(own.id)}`, "how?"))[0];
  const row = (/** @type {Entity} */ own) => [own.name, [people(`has ${own.id}`, own.people, refresh), own.place && `at ${nameOf(own.place)}`, own.people.length === 0 && !own.place && "nobody"],
    people(`owns ${own.id}`, own.owners, refresh), isAstray(own) && [h("span", { class: "chip minus" }, "not with its owner"), holders(own)]];
  const guises = fitting.filter((own) => own.nature === "guise").map((own) => [own.name, own.people.length > 0 ? people(own.id, own.people, refresh) : "nobody"]);
  return [all.length > 0 && section("Things", listed("things", all, 4 * USUAL, (shown) => table(["", "Has it", "Owns it", ""], shown.map(row)), refresh)),
    section("Guises", table(["", "Worn now by"], guises))];
});
