// The two sides of a fork, at the same step.
/** @import { Comparison, Panel } from "./types" */
import { ask } from "./api.js";
import { button, figure, fill, h, hint, section, table } from "./dom.js";
import { dialogue, eventCard, factLink, when } from "./events.js";
import { look, state } from "./state.js";
import { fork } from "./time.js";

const MOST_FACTS = 40;

/** @param {Comparison} both */
function differences({ only_here, only_there, facts, differing }) {
  if (differing + only_here.length + only_there.length === 0) {
    return hint("The two are the same so far. Do something in the Play tab, then play on.");
  }
  const gap = (/** @type {Comparison["facts"][0]} */ own) => Math.abs(Number(own.here) - Number(own.there));
  const isBetweenTwo = (/** @type {{fact: string}} */ own) => Number(own.fact.includes(","));
  const most = [...facts].sort((one, other) => isBetweenTwo(other) - isBetweenTwo(one) || gap(other) - gap(one)).slice(0, MOST_FACTS);
  // An event of the other side has no why on this one.
  const there = only_there.map((own) => h("div", { class: "event" }, h("span", { class: "meta" }, h("span", {}, own.kind), when(own)), h("span", { class: "summary" }, own.text), dialogue(own)));
  return h("div", { class: "three" }, section("Only here", only_here.map(eventCard), only_here.length === 0 && hint("Nothing.")),
    section("Only on the other side", there, there.length === 0 && hint("Nothing.")),
    section(`Facts that differ: ${differing}`, table(["Fact", "Here", "Other"], most.map((own) => [factLink(own.fact), figure(own.here), figure(own.there)]))));
}

/** @returns {Panel} */
export function compare() {
  const [tools, body] = [h("div", { class: "row tools" }), h("div", { class: "scroll" })];
  const swap = async () => (await ask({ inspector: "swap" }), look());
  async function refresh() {
    const { forked } = state.frame;
    fill(tools, button("Fork here", fork), forked !== null && [button("Go to the other side", swap), `Forked at step ${forked}`]);
    if (forked === null) return fill(body, hint("Fork to keep this game as it is. Then change something, play on, and see here what came of it."));
    /** @type {Comparison | null} */
    const both = await ask({ inspector: "compare" });
    fill(body, both ? differences(both) : hint("The other side is catching up."));
  }
  return { refresh, root: h("div", { class: "panel" }, tools, body) };
}
