// The shell: tabs, notices and the theme.
/** @import { Panel, Tab } from "./types" */
import { Refusal } from "./api.js";
import { ruleCounts } from "./rules.js";
import { character } from "./character.js";
import { compare } from "./compare.js";
import { button, byId, fill, h } from "./dom.js";
import { groups as groupsView, things } from "./entities.js";
import { capital } from "./events.js";
import { families } from "./families.js";
import { opinions } from "./opinions.js";
import { play } from "./play.js";
import { plots } from "./plots.js";
import { rumours } from "./rumours.js";
import { source } from "./source.js";
import { stage } from "./stage.js";
import { shell, state, uses } from "./state.js";
import { story } from "./story.js";
import { ties } from "./ties.js";
import { timeControls } from "./time.js";
import { whyPanel } from "./why.js";

/** While the world plays, a panel other than the stage is brought up to date this often, in milliseconds. */
const PANEL_PACE = 400;

/** @param {HTMLElement} home @param {() => (Tab | false)[]} listed */
function tabs(home, listed) {
  const [bar, body] = [h("div", { role: "tablist" }), h("div", { role: "tabpanel" })];
  home.append(bar, body);
  /** @type {Map<string, Panel>} */
  const made = new Map();
  let [current, isBusy, isStale, refreshed] = ["", false, false, 0];
  const all = () => listed().filter((tab) => tab !== false);

  async function refresh() {
    if (isBusy) return void (isStale = true);
    if (state.isPlaying && current !== "Stage" && performance.now() - refreshed < PANEL_PACE) return;
    [isBusy, isStale, refreshed] = [true, false, performance.now()];
    await made.get(current)?.refresh().finally(() => (isBusy = false));
    if (isStale) await refresh();
  }

  /** @param {string} name */
  function open(name) {
    const tab = all().find((own) => own.name === name) ?? all()[0];
    const panel = made.get(tab.name) ?? tab.make();
    made.set((current = tab.name), panel);
    const hadFocus = bar.contains(document.activeElement);
    bar.replaceChildren(...all().map(({ name }) =>
      button(name, () => open(name), { role: "tab", "aria-selected": String(name === current), tabindex: name === current ? 0 : -1 })));
    if (hadFocus) /** @type {HTMLElement} */ (bar.querySelector("[tabindex='0']")).focus();
    body.setAttribute("aria-label", current);
    if (body.firstChild !== panel.root) body.replaceChildren(panel.root);
    refreshed = -Infinity;
    refresh();
  }

  bar.addEventListener("keydown", ({ key }) => {
    const [names, move] = [all().map((tab) => tab.name), { ArrowLeft: -1, ArrowRight: 1 }[key]];
    if (move) open(names[(names.indexOf(current) + move + names.length) % names.length]);
  });
  const has = (/** @type {string} */ name) => all().some((tab) => tab.name === name);
  return { open, refresh, has, isOpen: (/** @type {string} */ name) => name === current, rebuild: () => (made.clear(), open(current)) };
}

const groups = [
  tabs(byId("main"), () => [
    { name: "Stage", make: stage },
    state.outline.kinds.some((kind) => kind.people === 2) && { name: "Ties", make: ties },
    state.outline.has_families && { name: "Families", make: families },
    state.outline.has_plots && { name: "Plots", make: plots },
    state.outline.topics.length > 0 && { name: "Opinions", make: opinions },
    uses("knowledge") && { name: "Rumours", make: rumours },
    state.outline.entities.some((own) => own.nature === "group") && { name: "Groups", make: groupsView },
    state.outline.entities.some((own) => ["thing", "guise"].includes(own.nature)) && { name: "Things", make: things },
    { name: "Compare", make: compare },
    { name: "Rules", make: ruleCounts },
    state.outline.files.length > 0 && { name: "Source", make: () => source },
  ]),
  tabs(byId("side"), () => [{ name: "Story", make: story }, { name: "Character", make: character }, { name: "Play", make: play }]),
];

/** @param {string} message @param {HTMLElement} [action] */
function notify(message, action) {
  const dismiss = () => byId("notice").replaceChildren();
  action?.addEventListener("click", dismiss);
  byId("notice").replaceChildren(h("span", {}, message), action ?? "", button("Dismiss", dismiss));
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  state.isPlaying = false;
  showTime();
  notify(capital(event.reason.message));
});

/** @param {string} theme */
function useTheme(theme) {
  document.documentElement.dataset.theme = theme;
  groups.forEach((group) => group.refresh());
}

/** Whoever was typing goes on in the field that has taken the place of theirs. @param {Element | null} before */
function keepFocus(before) {
  if (!(before instanceof HTMLInputElement) || before.isConnected) return;
  const after = [...document.querySelectorAll("input")].find((field) => field.ariaLabel === before.ariaLabel);
  if (!after) return;
  after.value = before.value;
  after.focus();
  after.setSelectionRange(before.selectionStart, before.selectionEnd);
}

function switchTheme() {
  const theme = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  localStorage.setItem("theme", theme);
  useTheme(theme);
}

const [title, controls] = [h("h1"), h("div", { class: "row time" })];
const why = whyPanel(byId("why"));
byId("top").append(title, controls, button("Why", why.toggle, { title: "Ask why something did or did not happen" }),
  h("a", { href: "game.save", download: "game.save", class: "button" }, "Save"),
  button("◐", switchTheme, { "aria-label": "Light or dark", title: "Light or dark" }));
const showTime = timeControls(controls);
let wasBroken = false;

shell.explain = why.explain;
shell.notify = notify;
shell.open = (name) => groups.find((group) => group.has(name))?.open(name);
shell.isOpen = (name) => groups.some((group) => group.isOpen(name));
shell.edit = (place) => (shell.open("Source"), source.show(place));
shell.show = (isNewOutline) => {
  showTime();
  why.refresh();
  if (!isNewOutline) return groups.forEach((group) => group.refresh());
  const name = state.outline.title ?? "A world";
  fill(title, h("span", {}, "Parlour"), name);
  document.title = `${name} · Parlour`;
  const isBroken = Boolean(state.outline.edit?.error);
  if (isBroken && !shell.isOpen("Source")) notify("The last edit has problems. The version before it is still running.", button("Show", () => shell.open("Rules")));
  else if (wasBroken) byId("notice").replaceChildren();
  wasBroken = isBroken;
  const focused = document.activeElement;
  groups.forEach((group) => group.rebuild());
  why.rebuild();
  keepFocus(focused);
};
shell.show(true);
useTheme(localStorage.getItem("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light"));
