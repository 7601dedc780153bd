// Lays a game out, and keeps the page and the save in step with it.
/** @import { Character, Passage, Plan, Saved, Settings } from "./types" */
import { button, capitalised, html } from "./dom.js";
import { drawEnding, offerReasons } from "./ending.js";
import { Refusal, ask, restore, save, words } from "./engine.js";
import { Game, STEPS_A_MOVE } from "./game.js";
import { drawGoal } from "./goals.js";
import { drawMap } from "./map.js";
import { drawMoves } from "./moves.js";
import { drawNotebook } from "./notebook.js";
import { keep, recall } from "./storage.js";
import { drawPassage } from "./story.js";
import { drawTitle } from "./title.js";

const root = /** @type {HTMLElement} */ (document.getElementById("game"));
/** @type {Settings} */
const settings = JSON.parse(root.dataset.settings ?? "");

/** @param {Element} parent @param {(Node | string | null | undefined | false)[]} children */
const fill = (parent, children) => parent.replaceChildren(html("div", {}, ...children));

/** @param {Game} game @param {Plan | null} plan */
function where(game, plan) {
  const [x, y] = game.face(game.player).position ?? [];
  const place = plan?.places.find(({ cells }) => cells.some(([across, down]) => across === x && down === y));
  return plan && (place ? words("play.at", place.name) : words("play.outside"));
}

/** @param {Game} game @param {Plan | null} plan */
function when(game, plan) {
  const { course: { chapter, day, day_name }, time, isOver } = game;
  const clock = time && [Math.floor(time.minute / 60), time.minute % 60].map((part) => String(part).padStart(2, "0")).join(":");
  const left = !time && !isOver && chapter?.steps_left ? Math.ceil(chapter.steps_left / (chapter.directed ? 1 : STEPS_A_MOVE)) : null;
  const parts = [chapter?.name ?? day_name ?? (day && words("play.day", day)), clock, where(game, plan), left && words("page.moves_left", left)];
  return parts.filter(Boolean).map((part) => capitalised(String(part))).join(" · ");
}

/** @param {Game} game */
function show(game) {
  /** @type {Plan | null} */
  const plan = game.time && ask("map");
  const status = html("p", { class: "when", role: "status" });
  const notice = html("p", { class: "notice", role: "alert" });
  const log = html("div", { class: "log", role: "log", "aria-label": words("page.story") }, ...game.progress.passages.map((passage) => drawPassage(passage, game.player)));
  const moves = html("section", { class: "moves", "aria-label": words("page.your_move") });
  const panel = (/** @type {string} */ name) => html("section", { class: `panel ${name}`, "aria-label": words(`page.${name}`) });
  const panels = { map: plan?.rows.length ? panel("map") : null, goals: game.goals.length > 0 ? panel("goals") : null, notebook: panel("notebook") };
  const side = html("aside", { tabindex: 0 }, ...Object.values(panels));
  const saved = () => ({ ...game.progress, world: save() });
  const startAgain = () => showTitle(saved());

  // A narrow screen has room for one of these at a time.
  const views = ["story", ...Object.entries(panels).filter(([, panel]) => panel).map(([name]) => name)];
  const tabs = views.map((name) => button(words(`page.${name}`), () => turnTo(name), { "aria-pressed": String(name === "story") }));
  /** @param {string} view */
  function turnTo(view) {
    root.dataset.view = view;
    tabs.forEach((tab, at) => tab.setAttribute("aria-pressed", String(views[at] === view)));
    if (view === "story") moves.scrollIntoView({ block: "end" });
    else if (view === "notebook" && pageOfCompany()) pageOfCompany()?.scrollIntoView();
    else scrollTo(0, 0);
  }

  const pageOfCompany = () => [...panels.notebook.querySelectorAll("section")].find((section) => section.dataset.id === game.progress.company);

  function redraw() {
    const wasTyping = document.activeElement?.id === "own-words";
    status.textContent = when(game, plan);
    fill(moves, game.isOver ? drawEnding(game, startAgain) : drawMoves({ game, plan, wishesFirst: settings.wishesFirst, play, redraw: () => (redraw(), moves.scrollIntoView({ block: "nearest" })) }));
    moves.classList.toggle("over", game.isOver);
    if (game.isOver) offerReasons(log);
    const titled = (/** @type {string} */ name) => html("h2", {}, words(`page.${name}`));
    fill(panels.notebook, [titled("notebook"), ...drawNotebook(game)]);
    if (panels.goals) fill(panels.goals, [titled("goals"), ...game.goals.map(drawGoal)]);
    if (panels.map && plan) fill(panels.map, [titled("map"), drawMap(game, plan, (kind) => play(() => game.order("go to", kind)))]);
    const page = pageOfCompany();
    page?.classList.add("current");
    if (page) side.scrollTop = Math.max(Math.min(side.scrollTop, page.offsetTop), page.offsetTop + page.offsetHeight - side.clientHeight);
    const focused = (wasTyping && document.getElementById("own-words")) || moves.querySelector("h2");
    focused?.focus({ preventScroll: true });
  }

  /** @param {() => Promise<unknown>} move */
  async function play(move) {
    if (root.ariaBusy === "true" || game.isOver) return;
    root.ariaBusy = "true";
    notice.textContent = "";
    try {
      const told = /** @type {Passage[]} */ (await move());
      const drawn = (told.length > 0 || game.prompt ? told : [{ kind: "aside", text: plan ? when(game, plan) : words("page.nothing") }]).map((passage) => drawPassage(passage, game.player));
      log.querySelector(".passage.aside")?.remove();
      log.append(...drawn);
      redraw();
      turnTo("story");
      // All that is new should be read before the next move is in view.
      if (drawn[0] && drawn[0].getBoundingClientRect().top < (root.querySelector("header")?.offsetHeight ?? 0)) drawn[0].scrollIntoView();
      const mishap = await keep(saved());
      if (mishap) notice.textContent = words(mishap);
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      notice.textContent = words("page.fault", refusal.message);
    } finally {
      root.ariaBusy = "false";
    }
  }

  const menu = html("p", { class: "menu" }, settings.seed === null && html("small", {}, words("page.numbered", game.progress.seed)), button(words("page.new_game"), startAgain));
  root.replaceChildren(
    html("header", {}, html("h1", {}, document.title), status, menu, html("nav", {}, ...tabs)),
    html("main", {}, log, notice, moves),
    side,
  );
  root.dataset.view = "story";
  redraw();
  return { moves, saved, notice };
}

/** @param {Saved} saved */
function reopen({ world, ...progress }) {
  restore(world);
  // An author may have renamed them since.
  const player = ask("characters").find((/** @type {Character} */ person) => person.player)?.id ?? progress.player;
  const game = new Game({ ...progress, player });
  if (!game.self && !ask("ending")) throw new Refusal(`${progress.player} is no longer in the cast`);
  return game;
}

/** @param {Game} game */
const goOn = (game) => show(game).moves.scrollIntoView({ block: game.isOver ? "start" : "end" });

/** Whether the page could begin this game as it is published now. @param {Game} game */
const isOffered = ({ player, progress }) => (settings.seed ?? progress.seed) === progress.seed && (settings.players.length === 0 || settings.players.includes(player));

/** @param {Saved} [inHand] @param {() => string} [notice] */
function showTitle(inHand, notice) {
  const start = async (/** @type {string} */ player, /** @type {number} */ seed) => {
    if (root.ariaBusy === "true") return;
    root.ariaBusy = "true";
    try {
      const shown = show(await Game.begin(player, seed));
      scrollTo(0, 0);
      const mishap = await keep(shown.saved(), true);
      if (mishap) shown.notice.textContent = words(mishap);
    } finally {
      root.ariaBusy = "false";
    }
  };
  delete root.dataset.view;
  root.replaceChildren(drawTitle(settings, { start, goOn: inHand && (() => goOn(reopen(inHand))), notice }));
  root.querySelector("h1")?.focus();
  scrollTo(0, 0);
}

// Nobody opens a console to see why a game has stopped.
addEventListener("unhandledrejection", ({ reason }) => root.prepend(html("p", { class: "notice", role: "alert" }, String(reason))));

const saved = await recall();
try {
  const game = saved && reopen(saved);
  if (game && isOffered(game)) goOn(game);
  else showTitle(saved);
} catch (refusal) {
  if (!saved || !(refusal instanceof Refusal)) throw refusal;
  showTitle(undefined, () => words("page.unopened", refusal.message));
}
root.ariaBusy = "false";
