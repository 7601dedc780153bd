// Groups, guises and things: who belongs, who wears and who has, and what each group makes of everyone.
/** @import { Child, Entity, Panel, Regard } from "./types" */
import { ask, askAll } from "./api.js";
import { bar } from "./charts.js";
import { figure, fill, h, hint, section, table } from "./dom.js";
import { personLink } from "./events.js";
import { fits, lengthOf, listed, rest, searchBox } from "./lists.js";
import { nameOf, state, uses } from "./state.js";

const [USUAL, CHIEF_SHARES, FAINTEST] = [8, 2, 0.005];
/** Standings are asked for one by one, so in a city only the first so many people are ranked. */
const MOST_RANKED = 300;
const filter = { search: "" };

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
  const row = (/** @type {Regard & {id: string}} */ { id, value, shares }) =>
    [personLink(id), bar(value, -1), shares.slice(0, CHIEF_SHARES).map((share) => h("div", {}, `${figure(share.amount)} ${share.text}`))];
  return section(group.name, h("p", {}, people(group.id, group.people, refresh)),
    listed(`standings with ${group.name}`, ranked, USUAL, (shown) => table(["Least liked first", "Standing", "Chiefly"], shown.map(row)), refresh));
}

/** @returns {Panel} */
export function entities() {
  const body = h("div", { class: "scroll" });
  async function refresh() {
    /** @type {Entity[]} */
    const all = await ask({ query: "entities" });
    const fitting = all.filter((own) => fits(filter, [own.name, ...[...own.people, ...own.owners].map(nameOf)].join(" ")));
    const of = (/** @type {string} */ nature) => fitting.filter((own) => own.nature === nature);
    const isAstray = (/** @type {Entity} */ thing) => thing.owners.some((owner) => !thing.people.includes(owner));
    const things = of("thing").sort((one, other) => Number(isAstray(other)) - Number(isAstray(one)));
    const thingRow = (/** @type {Entity} */ own) =>
      [own.name, [people(`has ${own.id}`, own.people, refresh), own.place && `at ${nameOf(own.place)}`], people(`owns ${own.id}`, own.owners, refresh)];
    const guises = all.filter((own) => own.nature === "guise");
    const groups = await Promise.all(of("group").filter((own) => own.people.length > 0).map((own) => groupCard(own, guises, refresh)));
    fill(body, fitting.length === 0 && hint("Nothing fits that."),
      section("Things", things.length > 0 && listed("things", things, USUAL, (shown) => table(["Strayed first", "Has it", "Owns it"], shown.map(thingRow)), refresh)),
      section("Guises", table(["", "Worn now by"], of("guise").map((own) => [own.name, own.people.length > 0 ? people(own.id, own.people, refresh) : "nobody"]))),
      groups);
  }
  return { refresh, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, searchBox("Search things and groups", filter, refresh)), body) };
}
