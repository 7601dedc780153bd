// A game in progress: whose turn it is, and what the player has been told. It draws nothing.
/** @import { Character, Course, Face, Goal, Jotting, Passage, Progress, Prompt, Scene, Time } from "./types" */
import { ask, execute, pass, words } from "./engine.js";

/** In turns, the player has one and then somebody else does. */
export const STEPS_A_MOVE = 2;
/** In real time, a move takes this many minutes. */
const MINUTES_A_MOVE = 2;
/** A chapter that has no part for the player may also have no end. */
const LONGEST_ABSENCE = 5000;
const STEPS_UNWATCHED = 20;
const MOST_PASSAGES = 1000;
const FREE = ["greet", "introduce", "thank", "part", "comment", "ask_help", "ask_real", "ask_unknown", "ask_recap"];

const quoted = (/** @type {string} */ id) => `"${id.replace(/["\\]/g, "\\$&")}"`;

export class Game {
  /** @type {Face[]} */ faces = [];
  /** @type {Jotting[]} */ notebook = [];
  /** @type {Goal[]} */ goals = [];
  /** Of everyone and everything, by id. @type {Map<string, string>} */ names = new Map();

  /** @param {Progress} progress */
  constructor(progress) {
    this.progress = progress;
    this.player = progress.player;
    this.#look();
  }

  /** Takes the player into the world that the engine has just begun. @param {string} player @param {number} seed */
  static async begin(player, seed) {
    execute({ command: "set_player", character: player, player: true });
    execute({ command: "set_answering", character: player, answering: true });
    if (ask("course").leads.includes(player)) execute({ command: "set_lead", character: player });
    const game = new Game({ player, seed, passages: [], next: 1, until: 0, company: null });
    await game.#playOn();
    game.#tell();
    return game;
  }

  /** @returns {Course} */ get course() { return ask("course"); }
  /** @returns {Time | null} */ get time() { return ask("time"); }
  /** @returns {Prompt | undefined} */ get prompt() { return ask("prompts").find((/** @type {Prompt} */ prompt) => prompt.character === this.player); }
  /** @returns {Character | undefined} */ get self() { return ask("characters").find((/** @type {Character} */ person) => person.id === this.player); }
  get isOver() { return ask("ending") !== null || (this.self?.dead ?? true); }

  /** @param {string} id @returns {Face} */
  face(id) {
    return this.faces.find((face) => face.id === id) ?? { id, name: this.names.get(id) ?? id };
  }

  /** @param {string} exchange @param {string} actor @param {string} target */
  perform(exchange, actor, target) {
    return this.#move(() => {
      this.progress.until = ask("now") + (this.course.chapter?.directed ? 1 : this.#stepsOfAMove());
      execute({ command: "perform", exchange, actor, target });
    });
  }

  /** Words take a move if they are understood, and are more than good manners. What comes of them must not count, or the clock would tell a lie from the truth.
   * @param {string} listener @param {{ text: string } | { remark: object }} said */
  talk(listener, said) {
    return this.#move(() => {
      const until = ask("now") + this.#stepsOfAMove();
      /** @type {{ kind: string, understood?: { taken: string, remarks: { act: string }[] }[] }[]} */
      const events = execute({ command: "text" in said ? "say" : "converse", speaker: this.player, listener, ...said });
      const remarks = events.flatMap((event) => event.understood ?? []).filter(({ taken }) => taken === "understood").flatMap((part) => part.remarks);
      if (remarks.some(({ act }) => !FREE.includes(act)) || events.some(({ kind }) => kind === "exchange")) this.progress.until = until;
    });
  }

  /** @param {string} response */
  answer(response) {
    return this.#move(() => {
      execute({ command: "answer", character: this.player, response });
      // A long wait does not go on once it has been broken into.
      this.progress.until = Math.min(this.progress.until, ask("now") + this.#stepsOfAMove());
    });
  }

  /** In a world of turns, any wait is one move. @param {number} minutes */
  wait(minutes) {
    return this.#move(() => void (this.progress.until = ask("now") + this.#stepsOfAMove(minutes)));
  }

  /** Plays until it is done, for a day at most. @param {"go to" | "do"} verb @param {string} id */
  order(verb, id) {
    return this.#move(async () => {
      execute({ command: "order", character: this.player, order: `${verb} ${quoted(id)}` });
      const isUnderOrders = () => !this.isOver && ask("self_awareness", { character: this.player }).plans.some((/** @type {{ goal: unknown }} */ plan) => !plan.goal);
      await this.#passWhile(isUnderOrders, this.time?.steps_a_day ?? 0);
    });
  }

  #stepsOfAMove(minutes = MINUTES_A_MOVE) {
    const { time } = this;
    return time ? Math.ceil((time.steps_a_day * minutes) / 1440) : STEPS_A_MOVE;
  }

  /** Gives the passages that come of it. @param {() => unknown} act */
  async #move(act) {
    const { until } = this.progress;
    try {
      await act();
    } catch (refusal) {
      this.progress.until = until;
      throw refusal;
    }
    await this.#playOn();
    return this.#tell();
  }

  async #playOn() {
    await this.#passWhile(() => ask("now") < this.progress.until, Infinity);
    await this.#passWhile(() => this.course.chapter !== null && this.self?.offstage === true, LONGEST_ABSENCE);
  }

  /** @param {() => boolean} isDue @param {number} most */
  async #passWhile(isDue, most) {
    let drawn = performance.now();
    for (let step = 0; step < most && !this.prompt && !ask("ending") && isDue(); step++) {
      // To look for the player's death is to list the whole cast, which in a city costs as much as a step.
      if (step % STEPS_UNWATCHED === 0 && this.isOver) return;
      pass();
      if (performance.now() - drawn > 100) {
        await new Promise((resume) => setTimeout(resume));
        drawn = performance.now();
      }
    }
  }

  #look() {
    for (const { id, name } of [...ask("entities"), ...ask("characters")]) this.names.set(id, name);
    this.goals = ask("goals").filter((/** @type {Goal} */ goal) => (goal.player ?? this.player) === this.player);
    // Someone who has left the story can be asked nothing, so what they last knew stands.
    if (!this.self) return;
    this.faces = ask("faces", { character: this.player });
    this.notebook = ask("notebook", { character: this.player });
  }

  /** @param {Scene} scene @returns {Passage} */
  passage({ kind, event, text, lines, lie }) {
    const portrayed = (/** @type {Face} */ { id, name, pronoun, emotion }) => ({ id, name, pronoun, emotion });
    const speeches = lines.map(({ speaker, text, tags }) => ({ text, tags, face: speaker ? portrayed(this.face(speaker)) : null }));
    return { kind, event, text, lie, speeches: speeches.filter((speech) => speech.text) };
  }

  #tell() {
    const { notebook, goals, progress } = this;
    this.#look();
    /** @type {Scene[]} */
    const scenes = this.self ? ask("scenes", { character: this.player, first: progress.next }) : [];
    const told = scenes.map((scene) => this.passage(scene));
    const believed = new Set(notebook.filter((jotting) => jotting.believed).map((jotting) => jotting.text));
    for (const [kind, phrase, isBelieved] of /** @type {const} */ ([["noted", "page.noted", true], ["crossed-out", "page.crossed_out", false]])) {
      const changed = this.notebook.filter((jotting) => jotting.believed === isBelieved && believed.has(jotting.text) !== isBelieved);
      const items = changed.filter((jotting) => jotting.learned !== "knew" && jotting.learned !== "did").map((jotting) => jotting.text);
      // What is noted belongs to the scene that it came from, and not to the next day.
      const end = told.findIndex((passage) => passage.kind === "chapter" || passage.kind === "ending");
      if (items.length > 0 && progress.passages.length > 0) told.splice(end < 0 ? told.length : end, 0, { kind, text: words(phrase), items });
    }
    for (const goal of this.goals) {
      if (goal.won && goals.some(({ id, won }) => id === goal.id && !won)) told.push({ kind: "won", text: `${words("play.goal", goal.name)} (${words("play.won")})` });
    }
    progress.next = ask("state").next_event;
    progress.passages = [...progress.passages, ...told].slice(-MOST_PASSAGES);
    return told;
  }
}
