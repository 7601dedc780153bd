// What came of the last edit, and how often each rule has counted.
/** @import { Panel, Problem, Rules } from "./types" */
import { ask } from "./api.js";
import { bar } from "./charts.js";
import { fill, h, hint, section, select, table } from "./dom.js";
import { state } from "./state.js";
import { sourceLink } from "./why.js";

const [MOST_RULES, MOST_PROBLEMS] = [150, 50];
const filter = { search: "", order: "most" };

/** @param {Problem} problem */
const problemCard = ({ severity, message, help, file, line, excerpt }) =>
  h("div", { class: `problem ${severity}` }, h("b", {}, `${severity}: `), message, " ", file && h("span", { class: "file" }, file, line && `:${line}`),
    excerpt && h("pre", {}, excerpt[0], h("mark", {}, excerpt[1]), excerpt[2]), help && hint(help));

function lastEdit() {
  const { edit, problems, is_on_disk } = state.outline;
  if (edit?.error) {
    const found = /** @type {Problem[]} */ ([edit.detail].flat().filter((own) => typeof own === "object"));
    return section("The last edit was not taken", found.length > 0 ? found.slice(0, MOST_PROBLEMS).map(problemCard) : h("p", {}, edit.message));
  }
  return [
    edit ? section("The last edit is running", (edit.ok?.notes ?? []).map((note) => h("p", {}, `${note.what} ${note.name}: ${note.fate}. ${note.detail}`)), hint("The game went on from where it was."))
      : hint(is_on_disk ? "Save a file of this world in any editor, and it reloads." : "This sample is built in. To edit it, copy it with “parlour new FOLDER --from SAMPLE” and inspect the folder."),
    problems.length > 0 && h("details", {}, h("summary", {}, `Warnings: ${problems.length}`), problems.slice(0, MOST_PROBLEMS).map(problemCard))];
}

/** @returns {Panel} */
export function author() {
  const counts = h("div");
  async function refresh() {
    /** @type {Rules} */
    const { rules, uses } = await ask({ inspector: "rules" });
    const all = rules.map((rule) => ({ ...rule, count: Object.hasOwn(uses, rule.id) ? uses[rule.id] : 0 })).sort((one, other) => other.count - one.count);
    const fitting = all.filter((own) => (filter.order === "most" || own.count === 0) && `${own.name} ${own.id}`.toLowerCase().includes(filter.search.toLowerCase()));
    fill(counts, section(`${all.filter((own) => own.count > 0).length} of ${all.length} rules have counted`,
      table(["Times", "Rule", "Source"], fitting.slice(0, MOST_RULES).map((own) =>
        [own.count > 0 ? bar(own.count, 0, all[0].count) : "never", h("span", { title: own.id }, own.name), sourceLink(own.source)])),
      fitting.length > MOST_RULES && hint(`${fitting.length - MOST_RULES} more. Search to narrow them.`), fitting.length === 0 && hint("None.")));
  }
  const search = h("input", { type: "search", placeholder: "Search rules", "aria-label": "Search rules", value: filter.search });
  search.addEventListener("input", () => ((filter.search = search.value), refresh()));
  const order = select("Which rules", [["most", "Most counted"], ["never", "Never counted"]], (value) => ((filter.order = value), refresh()), filter.order);
  return { refresh, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, order, search), h("div", { class: "scroll" }, lastEdit(), counts)) };
}
