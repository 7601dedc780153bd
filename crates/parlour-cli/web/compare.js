// The two sides of a fork, at the same time.
/** @import { Comparison, Happening, List, Panel } from "./types" */
import { ask } from "./api.js";
import { button, figure, fill, h, hint, section, table } from "./dom.js";
import { dialogue, eventCard, factLink, when } from "./events.js";
import { lengthOf, rest, searchBox } from "./lists.js";
import { look, state } from "./state.js";
import { fork } from "./time.js";

const USUAL_LENGTH = 40;
const filter = { search: "" };

/** An event of the other side has no why on this one. @param {Happening} event */
const plainCard = (event) =>
  h("div", { class: "event" }, h("span", { class: "meta" }, h("span", {}, event.kind), when(event)), h("span", { class: "summary" }, event.text), dialogue(event));

/** @param {Comparison} both @param {() => unknown} refresh */
function differences({ only_here, only_there, facts, partly_forgotten }, refresh) {
  if (facts.total + only_here.total + only_there.total === 0 && !partly_forgotten) {
    return hint(filter.search ? "No difference fits that." : "The two are the same so far. Do something in the Play tab, then play on.");
  }
  const more = (/** @type {List<unknown>} */ list, /** @type {string} */ noun) =>
    list.total === 0 ? hint("Nothing.") : rest("differences", noun, list.items.length, list.total, refresh);
  return [partly_forgotten && hint("Some events since the fork are forgotten, so the lists of events may be short. The facts are complete."),
    h("div", { class: "three" }, section(`Only here: ${only_here.total}`, only_here.items.map(eventCard), more(only_here, "events")),
      section(`Only on the other side: ${only_there.total}`, only_there.items.map(plainCard), more(only_there, "events")),
      section(`Facts that differ: ${facts.total}`,
        table(["Fact", "Here", "Other"], facts.items.map((own) => [factLink(own.fact), figure(own.here), figure(own.there)])), more(facts, "facts")))];
}

/** @returns {Panel} */
export function compare() {
  const [tools, body] = [h("span", { class: "row" }), h("div", { class: "scroll" })];
  const swap = async () => (await ask({ inspector: "swap" }), look());
  async function refresh() {
    const { forked } = state.frame;
    const edit = { neither: "", behind: "This side runs the source from before the last edit.", ahead: "The other side runs the source from before the last edit." }[state.outline.side || "neither"];
    fill(tools, button("Fork here", fork, { "data-once": true }), forked !== null && [button("Go to the other side", swap, { "data-once": true }), `Forked at step ${forked}`]);
    if (forked === null) return fill(body, hint("Fork to keep this game as it is. Then change something, play on, and see here what came of it."));
    /** @type {Comparison | null} */
    const both = await ask({ inspector: "compare", page: { ...filter, most: lengthOf("differences", USUAL_LENGTH) } });
    fill(body, edit !== "" && hint(edit), both ? differences(both, refresh) : hint("The other side cannot be brought to this step yet."));
  }
  return { refresh, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, tools, h("span", { class: "gap" }), searchBox("Search the differences", filter, refresh)), body) };
}
