// The feed and the sifted stories.
/** @import { Feed, Panel, Storyline } from "./types" */
import { ask } from "./api.js";
import { fill, h, hint, section, select, words } from "./dom.js";
import { eventCard, eventLink, personLinks } from "./events.js";
import { lengthOf, listed, lostEvents, rest, searchBox } from "./lists.js";
import { everyone, state } from "./state.js";

const [USUAL_EVENTS, USUAL_THREADS] = [200, 5];
const filter = { search: "", kind: "", who: "" };

/** @param {Storyline} storyline */
const threadLine = ({ story, roles, events }) =>
  h("p", {}, eventLink(events[events.length - 1], words(story)), ": ", personLinks(Object.values(roles)));

/** @returns {Panel} */
export function story() {
  const list = h("div", { class: "scroll feed" });
  async function refresh() {
    const page = { search: filter.search, most: lengthOf("story", USUAL_EVENTS) };
    /** @type {Feed} */
    const { items: events, total, whole_from } = await ask({ inspector: "feed", page, kind: filter.kind || null, who: filter.who || null });
    /** @type {Storyline[]} */
    const storylines = filter.kind === "story" && !filter.search ? await ask({ query: "storylines" }) : [];
    const open = storylines.filter((own) => !filter.who || Object.values(own.roles).includes(filter.who));
    const isFiltered = Object.values(filter).some(Boolean);
    fill(list, events.map((event) => eventCard(event)), rest("story", "events", events.length, total, refresh), lostEvents(whole_from),
      events.length === 0 && (isFiltered ? hint("Nothing so far fits that.") : [h("p", { class: "about" }, state.outline.about), hint("Press Play to begin.")]),
      section("Still to be finished", listed("unfinished stories", open, USUAL_THREADS, (shown) => shown.map(threadLine), refresh)));
  }
  const search = searchBox("Search the story", filter, refresh);
  /** @type {[string, string][]} */
  const kinds = [["", "Everything"], ["exchange", "Exchanges"]];
  if (state.outline.stories.length > 0) kinds.splice(1, 0, ["story", "Stories"]);
  if (state.outline.has_schemes) kinds.splice(1, 0, ["scheme", "Schemes"]);
  for (const [layer, kind, name] of [["emotion", "emotion", "Emotions"], ["knowledge", "told", "Gossip"], ["opinions", "discussion", "Discussions"]]) {
    if (state.outline.layers.includes(layer)) kinds.push([kind, name]);
  }
  const controls = h("div", { class: "row tools" }, search,
    select("Kind of event", kinds, (kind) => ((filter.kind = kind), refresh()), filter.kind),
    select("Whose story", [["", "Everyone"], ...everyone()], (who) => ((filter.who = who), refresh()), filter.who));
  return { root: h("div", { class: "panel" }, controls, list), refresh };
}
