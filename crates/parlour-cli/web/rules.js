// What came of the last edit, and how often each rule has counted.
/** @import { Panel, Problem, Rules } from "./types" */
import { ask } from "./api.js";
import { bar } from "./charts.js";
import { compareEdit } from "./compare.js";
import { button, fill, h, hint, section, select, table, words } from "./dom.js";
import { capital } from "./events.js";
import { fits, listed, searchBox } from "./lists.js";
import { shell, state } from "./state.js";
import { sourceLink } from "./why.js";

const [USUAL_RULES, USUAL_PROBLEMS] = [150, 50];
const filter = { search: "", order: "most" };

/** @param {Problem} problem */
const problemCard = ({ severity, message, help, file, line, excerpt }) =>
  h("div", { class: `problem ${severity}` }, h("b", {}, `${severity}: `), message, " ", file && button([file, line && `:${line}`], () => shell.edit({ file, line: line ?? 1 }), { class: "link file" }),
    excerpt && h("pre", {}, excerpt[0], h("mark", {}, excerpt[1]), excerpt[2]), help && hint(help));

/** What a rule is part of, which its id says. @param {{id: string, name: string}} rule */
function ownerOf({ id, name }) {
  const [sort, owner] = id.split("/");
  return owner && owner !== name ? ` · ${{ fact: "label", aim: "goal" }[sort] ?? sort} ${words(owner)}` : "";
}

/** @param {() => unknown} refresh */
function lastEdit(refresh) {
  const { edit, problems, is_on_disk, is_behind } = state.outline;
  const cards = (/** @type {Problem[]} */ all) => listed("problems", all, USUAL_PROBLEMS, (shown) => shown.map(problemCard), refresh);
  if (is_behind) return hint("This game runs the source from before the last edit. The next edit goes to whichever game you are in.");
  if (edit?.error) {
    const found = /** @type {Problem[]} */ ([edit.detail].flat().filter((own) => typeof own === "object"));
    return section("The last edit was not taken", found.length > 0 ? cards(found) : h("p", {}, edit.message));
  }
  return [
    edit ? section("The last edit is running", (edit.ok?.notes ?? []).map((note) => h("p", {}, `${note.what} ${note.name}: ${note.fate}. ${note.detail}`)), hint("The game went on from where it was. ", state.outline.can_compare_edit && button("Compare the last edit", compareEdit)))
      : hint(is_on_disk ? "Save a file of this world in the Source tab or in any editor, and it reloads." : "This sample is built in. To edit it, copy it with “parlour new FOLDER --from SAMPLE” and inspect the folder."),
    problems.length > 0 && h("details", {}, h("summary", {}, `Warnings: ${problems.length}`), cards(problems))];
}

/** @returns {Panel} */
export function ruleCounts() {
  const [edit, counts] = [h("div"), h("div")];
  async function refresh() {
    /** @type {Rules} */
    const { rules, tally: { uses, restraining } } = await ask({ inspector: "rules" });
    const all = rules.map((rule) => ({ ...rule, count: Object.hasOwn(uses, rule.id) ? uses[rule.id] : 0, restrains: restraining.includes(rule.id) }))
      .sort((one, other) => other.count - one.count || Number(other.restrains) - Number(one.restrains));
    const hasCounted = (/** @type {typeof all[0]} */ rule) => rule.count > 0 || rule.restrains;
    const fitting = all.filter((own) => (filter.order === "most" || !hasCounted(own)) && fits(filter, `${own.name} ${own.id}`));
    const row = (/** @type {typeof all[0]} */ own) =>
      [own.count > 0 ? bar(own.count, 0, all[0].count) : own.restrains ? "holds people back" : "never", h("span", { title: own.id }, capital(own.name), h("span", { class: "hint" }, ownerOf(own))), sourceLink(own.source)];
    fill(edit, lastEdit(refresh));
    fill(counts, section(`${all.filter(hasCounted).length} of ${all.length} rules have counted`,
      listed("rules", fitting, USUAL_RULES, (shown) => table(["Times", "Rule", "Source"], shown.map(row)), refresh), fitting.length === 0 && hint("None.")));
  }
  const search = searchBox("Search rules", filter, refresh);
  const order = select("Which rules", [["most", "Most counted"], ["never", "Never counted"]], (value) => ((filter.order = value), refresh()), filter.order);
  return { refresh, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, order, search), h("div", { class: "scroll" }, edit, counts)) };
}
