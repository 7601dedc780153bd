// Schemes, promises and gatherings: those under way, step by step, and how the latest ended.
/** @import { Because, Child, Feed, Panel, Plot } from "./types" */
import { ask, askAll } from "./api.js";
import { button, fill, h, hint, section, words } from "./dom.js";
import { capital, eventLink, exchangeName, personLink, personLinks, whenAt, withNames } from "./events.js";
import { fits, listed, searchBox } from "./lists.js";
import { nameOf, shell } from "./state.js";

const [USUAL, STEPS_SHOWN, SEARCHED] = [6, 6, 400];
const SORTS = [["scheme", "Schemes"], ["promise", "Promises and debts"], ["gathering", "Gatherings"]];
const filter = { search: "" };

/** @param {Plot} plot @param {Map<number, Because>} events */
function card({ kind, text, actor, target, roles, company, deadline, next, events: ids }, events) {
  const parts = Object.entries(roles).filter(([, id]) => id !== actor && id !== target);
  const steps = ids.slice(-STEPS_SHOWN).flatMap((id) => events.get(id) ?? []).map((own) => h("li", {}, h("time", {}, whenAt(own.step)), eventLink(own.id, own.text)));
  const ahead = next && h("li", { class: "next" }, h("time", {}, "next"), h("span", {}, personLink(next.actor), ` is to ${exchangeName(next.exchange)}`,
    next.target !== next.actor && [": ", personLink(next.target)], ". ", button("Why not yet?", () => shell.explain({ not: next }), { class: "link" })));
  const title = !actor ? capital(text) : [personLink(actor), kind === "promise" && target ? [" to ", personLink(target), ": "] : " is out to ", withNames(text)];
  return h("article", { class: "card plot" }, h("h2", {}, title),
    hint(parts.map(([role, id]) => [role.length > 1 ? `${words(role)}: ` : "with ", personLink(id), " · "]), deadline === null ? "no deadline" : `by ${whenAt(deadline)}`),
    company.length > 0 && h("p", {}, "Present: ", personLinks(company)), h("ol", { class: "steps" }, steps, ahead));
}

/** @returns {Panel} */
export function plots() {
  const body = h("div", { class: "scroll" });
  async function refresh() {
    /** @type {Plot[]} */
    const all = await ask({ query: "plots" });
    const afoot = all.filter((plot) => fits(filter, [plot.text, ...[plot.actor, plot.target, ...Object.values(plot.roles)].map(nameOf)].join(" ")));
    /** @type {{ok?: Because}[]} */
    const answers = await askAll(afoot.flatMap((plot) => plot.events.slice(-STEPS_SHOWN)).slice(0, SEARCHED).map((event) => ({ query: "why", event, depth: 0 })));
    const events = new Map(answers.flatMap(({ ok }) => (ok ? [[ok.id, ok]] : [])));
    /** @type {Child[]} */
    const sections = [];
    for (const [kind, title] of SORTS) {
      /** @type {Feed} */
      const { items } = await ask({ inspector: "feed", kind, page: { ...filter, most: SEARCHED } });
      // A gathering has no end of its own, so it is listed by its opening.
      const past = items.filter((event) => (kind === "gathering" ? event.interest !== undefined || event.outcome : event.outcome) && !events.has(event.id));
      const row = (/** @type {Because | Feed["items"][0]} */ { id, step, text, name = "", outcome = "held" }) =>
        h("li", {}, h("time", {}, whenAt(step)), h("span", {}, h("span", { class: `chip ${["succeeded", "kept", "held"].includes(outcome) ? "plus" : "minus"}` }, outcome),
          kind !== "promise" && h("b", {}, `${capital(words(name))}. `), eventLink(id, text)));
      const own = afoot.filter((plot) => plot.kind === kind);
      sections.push(section(title,
        listed(`${kind}s under way`, own, USUAL, (shown) => shown.length > 0 && h("div", { class: "cards" }, shown.map((plot) => card(plot, events))), refresh),
        listed(`past ${kind}s`, past, USUAL, (shown) => shown.length > 0 && [h("h4", {}, "Earlier"), h("ol", { class: "steps past" }, shown.map(row))], refresh)));
    }
    fill(body, sections.some(Boolean) ? sections : hint(filter.search ? "No plot fits that." : "Nobody is up to anything yet. Press Play."));
  }
  return { refresh, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, searchBox("Search the plots", filter, refresh)), body) };
}
