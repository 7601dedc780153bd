// The games that are kept, and how one of them differs from this one at the same time.
/** @import { Child, Comparison, List, Panel, Side } from "./types" */
import { ask } from "./api.js";
import { bar } from "./charts.js";
import { button, figure, fill, h, hint, section, table } from "./dom.js";
import { eventCard, exchangeName, factInWords, whenAt } from "./events.js";
import { lengthOf, rest, searchBox } from "./lists.js";
import { look, shell, state } from "./state.js";

const [USUAL_LENGTH, RETRY] = [8, 50];
const filter = { search: "" };

export async function fork() {
  state.against = await ask({ inspector: "fork" });
  await look();
  shell.open("Compare");
}

/** Plays the game so far again, under the source as it is and as it was. */
export async function compareEdit() {
  const { step } = state.frame;
  state.against = await ask({ inspector: "fork_at_edit" });
  await look();
  shell.goTo(step);
  shell.open("Compare");
}

/** @param {string} name */
function nameField(name) {
  const field = h("input", { value: name, "aria-label": `Name of ${name}`, maxlength: 60, size: Math.max(name.length, 8) });
  field.addEventListener("change", async () => {
    await ask({ inspector: "rename_fork", fork: name, name: field.value }).catch((refusal) => ((field.value = name), Promise.reject(refusal)));
    if (state.against === name) state.against = field.value.trim();
    await look();
  });
  return field;
}

/** @param {{name: string, parted: number}} fork @param {() => unknown} refresh */
function keptGame({ name, parted }, refresh) {
  const cross = async () => ((state.against = await ask({ inspector: "cross", fork: name })), look());
  const drop = () => shell.notify(`Drop “${name}”? It cannot be brought back.`, button("Drop it", async () => (await ask({ inspector: "drop_fork", fork: name }), look())));
  const pick = h("input", { type: "radio", name: "against", checked: name === state.against, "aria-label": `Compare with ${name}`, onchange: () => ((state.against = name), refresh()) });
  return h("div", { class: "row game" }, pick, nameField(name), h("span", { class: "hint" }, `from ${whenAt(parted)}`),
    button("Go there", cross, { "data-once": true }), button("✕", drop, { "aria-label": `Drop ${name}` }));
}

/** @param {Comparison} both @param {() => unknown} refresh */
function differences({ source, exchanges, only_here: here, only_there: there, facts, partly_forgotten }, refresh) {
  const names = [state.frame.forks.name, state.against];
  const edit = section("The sources differ", [...Map.groupBy(source, (own) => `${own.file} ${own.within}`).values()].map((lines) =>
    h("pre", { class: "diff" }, h("span", { class: "hint" }, `${lines[0].file.split("/").at(-1)}:${lines[0].line}  ${lines[0].within ?? ""}\n`),
      lines.map(({ sign, text }) => h(sign === "+" ? "ins" : "del", {}, `${sign === "+" ? names[0] : names[1]}:  ${text}\n`)))));
  if (facts.total + here.total + there.total === 0 && !partly_forgotten) {
    return [edit, hint(filter.search ? "No difference fits that." : "The two are the same so far. Do something in the Play tab, or edit a rule, and then play on.")];
  }
  const more = (/** @type {List<unknown>} */ list, /** @type {string} */ noun) => rest("differences", noun, list.items.length, list.total, refresh);
  const sides = (/** @type {(side: Side, isHere: boolean) => Child} */ draw) =>
    h("div", { class: "split even" }, [here, there].map((side, index) => h("div", {}, h("h4", {}, names[index]), draw(side, index === 0))));
  const most = Math.max(...exchanges.flatMap((own) => [own.here, own.there]));
  const leads = filter.search === "" && [
    here.total + there.total > 0 && section("Where they part", sides(({ first }, isHere) => (first ? eventCard(first, isHere) : hint("Nothing that the other lacks.")))),
    here.turning_points.length + there.turning_points.length > 0 && section("Turning points that only one has",
      sides((side, isHere) => (side.turning_points.length > 0 ? side.turning_points.map((event) => eventCard({ ...event, lines: [], witnesses: [] }, isHere)) : hint("None.")))),
    section("What people do more or less", table(["Times played", ...names], exchanges.map((own) => [exchangeName(own.exchange), bar(own.here, 0, most), bar(own.there, 0, most)])))];
  return [edit, partly_forgotten && hint("Some events since the fork are forgotten, so the lists of events may be short. The facts are complete."), leads,
    section("How things stand, the greatest difference first",
      table(["", ...names], facts.items.map((own) => [factInWords(own), figure(own.here), figure(own.there)])), more(facts, "facts")),
    here.total + there.total > 0 && section("Every event that only one has", sides((side, isHere) => [side.items.map((event) => eventCard(event, isHere)), more(side, "events")]))];
}

/** @returns {Panel} */
export function compare() {
  const [tools, games, body] = [h("span", { class: "row" }), h("div", { class: "games" }), h("div")];
  async function refresh() {
    const { name, kept } = state.frame.forks;
    if (!kept.some((own) => own.name === state.against)) state.against = kept.at(-1)?.name ?? "";
    fill(tools, button("Fork here", fork, { "data-once": true }), state.outline.can_compare_edit && button("Compare the last edit", compareEdit, { "data-once": true }));
    fill(games, kept.length > 0 && [h("div", { class: "row game" }, h("b", {}, "In hand"), nameField(name)), kept.map((own) => keptGame(own, refresh))]);
    if (kept.length === 0) {
      return fill(body, h("div", { class: "empty" }, h("h2", {}, "What if?"),
        h("p", {}, "Fork to keep this game as it is. Then make another choice, play on, and see here what came of it."),
        h("p", {}, "Or save an edit to a rule, and compare the whole game with it and without.")));
    }
    /** @type {Comparison | null} */
    const both = await ask({ inspector: "compare", fork: state.against, page: { ...filter, most: lengthOf("differences", USUAL_LENGTH) } });
    fill(body, both ? differences(both, refresh) : hint("The other game is being played up to this step."));
    if (!both && body.isConnected) setTimeout(refresh, RETRY);
  }
  const top = h("div", { class: "row tools" }, tools, h("span", { class: "gap" }), searchBox("Search the differences", filter, refresh));
  return { refresh, root: h("div", { class: "panel" }, top, h("div", { class: "scroll" }, games, body)) };
}
