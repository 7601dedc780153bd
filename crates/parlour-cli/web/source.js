// The world's files in an editor. It is made once, so that a reload of the world leaves what is being typed alone.
/** @import { Checked, Finding, Fix, Mark, Source } from "./types" */
import { ask, askIfAny, oneAtATime } from "./api.js";
import { codeEditor } from "./code.js";
import { compareEdit } from "./compare.js";
import { button, fill, h, hint } from "./dom.js";
import { drafts } from "./drafts.js";
import { capital } from "./events.js";
import { look, state } from "./state.js";

/** After so many milliseconds without a key, the errors are looked for, and then everything. */
const [QUICK, THOROUGH] = [120, 700];
const MOST_LISTED = 100;
/** How a merge marks lines that both changed: with mine, the original and theirs. */
const CLASH = /^<{7} ours\n([^]*?)\|{7} original\n[^]*?={7}\n([^]*?)>{7} theirs\n?/m;

/** `disk` is the file as it was last seen there, unless it has gone. */
const open = { file: "", base: "", disk: /** @type {string | undefined} */ (""), revision: -1 };
/** @type {{findings: Finding[], fixes: Fix[], timers: number[]}} */
const found = { findings: [], fixes: [], timers: [] };
const [files, status, banner] = [h("select", { "aria-label": "File" }), h("span", { class: "row" }), h("div", { role: "status" })];
const problems = h("div", { class: "problems", role: "region", "aria-label": "Problems" });
const checkSoon = oneAtATime(check);
const editor = codeEditor({ changed, moved: oneAtATime(lookForFixes), complete: (at) => ask({ editor: "complete", file: open.file, text: editor.text(), at }) });

/** @param {string} file */
const shortName = (file) => {
  const shared = state.outline.files[0].split("/").slice(0, -1);
  while (!state.outline.files.every((own) => own.startsWith(shared.map((part) => `${part}/`).join("")))) shared.pop();
  return file.startsWith(shared.join("/")) ? file.split("/").slice(shared.length).join("/") : file;
};

function showState() {
  const { is_on_disk, can_compare_edit } = state.outline;
  const isDirty = editor.text() !== open.base;
  fill(files, [...new Set([...state.outline.files, open.file])].map((file) => h("option", { value: file, selected: file === open.file }, shortName(file), drafts.of(file) && " •")));
  fill(status, can_compare_edit && !isDirty && button("Compare the last edit", compareEdit, { "data-once": true }),
    is_on_disk && [h("span", { class: "hint" }, isDirty ? "Not saved" : "Saved"), button("Save file", save, { class: isDirty && "primary", disabled: !isDirty, title: "Ctrl+S" })]);
  const clash = open.disk === undefined ? ["This file is no longer on disk. Your text is kept here."]
    : open.disk !== open.base && ["This file has been changed elsewhere, so yours is not saved over it.", button("Merge the two", merge), button("Drop mine", () => take(open.disk ?? "", open.disk ?? ""))];
  const keep = (/** @type {string} */ side) => take(open.base, editor.text().replace(CLASH, side));
  const choice = CLASH.test(editor.text()) && ["Both changed the same lines, which are marked in the text.", button("Keep mine", () => keep("$1")), button("Keep theirs", () => keep("$2"))];
  fill(banner, !is_on_disk ? hint("This sample is built in, so it can only be read. To edit it, copy it with “parlour new FOLDER --from SAMPLE” and inspect the folder.")
    : (clash || choice) && h("p", { class: "row banner" }, clash || choice));
}

function showProblems() {
  const row = (/** @type {Finding} */ { place, is_error, message, help }) => {
    const isHere = place?.file === open.file && place.range.start.line === editor.line();
    const where = place && button(`${shortName(place.file)}:${place.range.start.line + 1}`, () => show({ file: place.file, line: place.range.start.line + 1 }, place.range.start.character), { class: "link file" });
    return h("div", { class: `problem ${is_error ? "error" : "warning"}` }, where, " ", capital(message), help && h("span", { class: "hint" }, ` · ${help}`),
      isHere && h("div", { class: "choices" }, found.fixes.map((fix) => button(fix.title, () => mend(fix)))));
  };
  const all = found.findings.toSorted((one, other) => Number(other.is_error) - Number(one.is_error) || Number(other.place?.file === open.file) - Number(one.place?.file === open.file));
  fill(problems, all.slice(0, MOST_LISTED).map(row), all.length > MOST_LISTED && hint(`${MOST_LISTED} of ${all.length} problems are shown.`), all.length === 0 && hint("No problems."));
}

async function lookForFixes() {
  const [{ file }, text, line] = [open, editor.text(), editor.line()];
  const isFaulty = found.findings.some(({ place }) => place?.file === file && place.range.start.line === line);
  /** @type {Fix[]} */
  const fixes = (isFaulty && state.outline.is_on_disk && (await askIfAny({ editor: "fixes", file, text, line }))) || [];
  // One in another file is placed by that file's text on disk.
  found.fixes = text === editor.text() ? fixes.filter(({ edit }) => edit.place.file === file || !drafts.of(edit.place.file)) : [];
  showProblems();
}

/** @param {Fix} fix */
async function mend({ edit: { place, text } }) {
  await openFile(place.file);
  editor.replace(place.range, text.replaceAll("\r", ""));
  editor.goTo(place.range.start);
}

/** @param {boolean} thorough */
async function check(thorough) {
  const [{ file }, text] = [open, editor.text()];
  /** @type {Checked | undefined} */
  const checked = await askIfAny({ editor: "check", file, text, thorough });
  if (!checked || file !== open.file || text !== editor.text()) return;
  /** @type {(Mark & {line: number})[]} */
  const marks = checked.colours.map(({ range: { start, end }, colour }) => ({ line: start.line, from: start.character, to: end.character, kind: `as-${colour}` }));
  for (const { place, is_error } of checked.findings) {
    if (place?.file === file) marks.push({ line: place.range.start.line, from: place.range.start.character, to: place.range.end.character, kind: is_error ? "error" : "warning", isProblem: true });
  }
  editor.paint(new Map([...Map.groupBy(marks, (mark) => mark.line)].map(([line, own]) => [line, own.map(({ from, to, kind, isProblem }) => ({ from, to, kind, isProblem }))])));
  [found.findings, problems.ariaBusy] = [checked.findings, "false"];
  showProblems();
  await lookForFixes();
}

function changed() {
  found.timers.forEach(clearTimeout);
  [found.fixes, found.timers] = [[], [setTimeout(checkSoon, QUICK, false), setTimeout(checkSoon, THOROUGH, true)]];
  problems.ariaBusy = "true";
  drafts.keep(open.file, open.base, editor.text());
  showState();
}

/** @param {string} base @param {string} text */
function take(base, text) {
  open.base = base;
  editor.set(text, !state.outline.is_on_disk);
  changed();
}

async function lookAtDisk() {
  const { file } = open;
  /** @type {string | undefined} */
  const disk = await askIfAny({ editor: "open", file });
  if (file !== open.file) return;
  open.disk = disk;
  if (disk !== undefined && disk !== open.base && [open.base, disk].includes(editor.text())) take(disk, disk);
  else changed();
}

async function save() {
  const [{ file, base }, text] = [open, editor.text()];
  if (await ask({ editor: "save", file, base, text }) && file === open.file) open.base = text;
  await lookAtDisk();
  await look();
}

async function merge() {
  const [{ file }, mine] = [open, editor.text()];
  /** @type {{base: string, text: string, clashes: boolean}} */
  const { base, text, clashes } = await ask({ editor: "merge", file, base: open.base, text: mine });
  if (file !== open.file || mine !== editor.text()) return;
  take((open.disk = base), text);
  editor.goTo({ line: clashes ? text.slice(0, text.search(CLASH)).split("\n").length - 1 : editor.line(), character: 0 });
}

/** @param {string} file */
async function openFile(file) {
  if (file === open.file) return;
  /** @type {string} */
  const disk = await ask({ editor: "open", file });
  const { base, text } = drafts.of(file) ?? { base: disk, text: disk };
  Object.assign(open, { file, disk });
  localStorage.setItem("file", file);
  drafts.keep(file, base, text);
  take(text === disk ? disk : base, text);
  editor.root.scrollTop = 0;
}

/** @param {Source} source */
async function show({ file, line }, character = 0) {
  await opening;
  await openFile(file);
  editor.goTo({ line: line - 1, character });
}

/** @type {Promise<void> | undefined} */
let opening;
async function refresh() {
  const last = localStorage.getItem("file") ?? "";
  await (opening ??= openFile(state.outline.files.includes(last) ? last : state.outline.files[0]));
  if (open.revision !== (open.revision = state.frame.revision)) await lookAtDisk();
}

addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.key !== "s" || !editor.root.isConnected) return;
  event.preventDefault();
  save();
});
files.addEventListener("change", () => openFile(files.value));
export const source = { refresh, show, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, files, h("span", { class: "gap" }), status), banner, editor.root, problems) };
