// The answer to any "why", from one paragraph down to the source line.
/** @import { Because, Child, FactStory, Ground, Question, Reason, Source, Weighing, WhyNot } from "./types" */
import { Refusal, ask, askIfAny } from "./api.js";
import { bar } from "./charts.js";
import { button, figure, fill, form, h, hint, section, select } from "./dom.js";
import { eventLink, factLink } from "./events.js";
import { lengthOf, rest } from "./lists.js";
import { everyone, state } from "./state.js";

const USUAL_CAUSES = 30;
/** While the world plays, an answer about the present is brought up to date this often, in milliseconds. */
const PACE = 400;

/** Opens the lines of source beneath itself. @param {Source | undefined} source */
export function sourceLink(source) {
  if (!source) return null;
  const home = h("span", { class: "source" });
  const link = button(`${source.file}:${source.line}`, async () => {
    if (home.childElementCount > 1) return home.lastChild?.remove();
    /** @type {[number, string][]} */
    const lines = await ask({ inspector: "source", ...source });
    const excerpt = h("pre", {}, lines.map(([line, text]) => h(line === source.line ? "mark" : "span", {}, `${String(line).padStart(4)}  ${text}\n`)));
    home.append(excerpt);
    excerpt.scrollIntoView({ block: "nearest" });
  }, { class: "link file" });
  home.append(link);
  return home;
}

/** @param {Ground[] | undefined} facts */
const grounds = (facts) => (facts ?? []).map(({ fact, value }) => h("span", { class: "ground" }, factLink(fact), " ", figure(value)));

/** @param {Reason[]} all */
function reasons(all) {
  const most = Math.max(...all.map((own) => Math.abs(own.weight)));
  return all.map((own) =>
    h("div", { class: "reason" }, bar(own.weight, -most, most), h("div", {}, own.rule, " ", grounds(own.facts), sourceLink(own.source))));
}

/** @param {string} title @param {Weighing | undefined} weighed */
const weighing = (title, weighed) => weighed && section(`${title}: ${figure(weighed.total)}`, reasons(weighed.reasons ?? []));

/** The latest first. @param {Because[] | undefined} all @param {() => unknown} redraw @returns {Child} */
function causes(all, redraw) {
  if (!all?.length) return null;
  const shown = all.toReversed().slice(0, lengthOf("causes", USUAL_CAUSES));
  return [h("ul", { class: "causes" }, shown.map((own) => h("li", {}, eventLink(own.id, own.text), causes(own.because, redraw)))),
    rest("causes", "events", shown.length, all.length, redraw)];
}

/** @param {Question} question @param {() => unknown} redraw @returns {Promise<[Child, Child]>} What led to it, and what was weighed. */
async function particulars(question, redraw) {
  if ("event" in question) {
    /** @type {Because} */
    const own = await ask({ query: "why", event: question.event, depth: 2 });
    const lost = own.faded ? "Its causes are forgotten." : own.forgotten.length > 0 && `${own.forgotten.length} of its causes are forgotten.`;
    return [section("It followed from", causes(own.because, redraw), lost && hint(lost)), [
      weighing("Wanted", own.desire), weighing("Answered", own.response), section("Felt because", reasons(own.appraisals ?? [])),
      section("Shown because", reasons(own.displays ?? [])), section("It needed", grounds(own.facts)),
      section("It changed", (own.changes ?? []).map((change) => h("span", { class: "ground" }, factLink(change.fact), ` ${figure(change.before)} → ${figure(change.after)}`))),
      section("Written at", sourceLink(own.source))]];
  } else if ("fact" in question) {
    /** @type {FactStory | undefined} */
    const own = await askIfAny({ query: "why_fact", fact: question.fact, depth: 0 });
    const began = own && (own.source || !own.partly_forgotten) && `Began as ${figure(own.began_as)}. `;
    return [section("Changed by", causes(own?.because, redraw), own?.partly_forgotten && hint("Earlier changes are forgotten.")),
      own && section(own.fact, h("p", {}, began, `Now ${figure(own.value)}. `, sourceLink(own.source)))];
  }
  /** @type {WhyNot} */
  const own = await ask({ query: "why_not", ...question.not });
  return [section("It turns on", grounds(own.facts), sourceLink(own.source)),
    [weighing("Wanted", own.desire), weighing("The answer", own.response), weighing("Wanted more", own.instead)]];
}

/** An id can come to stand for another event, once the game has gone another way. @param {Question} question */
async function identity(question) {
  if (!("event" in question)) return "";
  /** @type {Because | undefined} */
  const own = await askIfAny({ query: "why", event: question.event, depth: 0 });
  return JSON.stringify([own?.step, own?.text, own?.actor, own?.target]);
}

/** It changes whenever an answer about the present could. */
const present = () => `${state.frame.revision} ${state.frame.step} ${state.frame.next_event}`;

/** @param {HTMLElement} home */
export function whyDock(home) {
  const [tools, body] = [h("div", { class: "row tools" }), h("div", { class: "scroll answer", "aria-live": "polite", tabindex: 0 })];
  /** @type {{question: Question, identity: string}[]} */
  const asked = [];
  let answered = { present: "", revision: 0, at: 0, turn: 0 };
  const back = button("Back", () => (asked.pop(), answer()), { disabled: true });
  home.append(tools, body);
  fill(body, hint("Click any event, fact, feeling or belief to see why it is so."));

  /** Answers the latest question as the game now stands. */
  async function answer() {
    const [latest, turn] = [asked.at(-1), answered.turn + 1];
    if (!latest) return;
    answered = { present: present(), revision: state.frame.revision, at: performance.now(), turn };
    /** @type {Child} */
    let shown = hint("That event is not in the game as it now stands.");
    try {
      if ((await identity(latest.question)) === latest.identity) {
        /** @type {[{text: string}, [Child, Child]]} */
        const [account, [left, right]] = await Promise.all([ask({ query: "explain", ...latest.question }), particulars(latest.question, answer)]);
        shown = [h("div", {}, h("p", { class: "account" }, account.text), left), h("div", {}, right)];
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      shown = hint(error.message.replace(/^./, (first) => first.toUpperCase()));
    }
    if (turn !== answered.turn) return;
    back.disabled = asked.length < 2;
    fill(body, shown);
  }

  /** @param {Question} question */
  async function explain(question) {
    const hadFocus = body.contains(document.activeElement);
    asked.push({ question, identity: await identity(question) });
    await answer();
    body.scrollTop = 0;
    home.classList.add("open");
    if (hadFocus) body.focus();
  }

  async function refresh() {
    const latest = asked.at(-1);
    if (!latest || answered.present === present()) return;
    // What has happened stays so as the game goes on, unless it had not happened yet.
    const isSettled = "event" in latest.question && answered.revision === state.frame.revision && body.querySelector(".account");
    if (!isSettled && !(state.isPlaying && performance.now() - answered.at < PACE)) await answer();
  }

  function rebuild() {
    const [people, { exchanges }] = [everyone(), state.outline];
    const actor = select("Who did not", people, () => {}, state.chosen);
    const exchange = select("Do what", exchanges.map((own) => [own.id, own.name]), () => {});
    const target = select("To whom", people, () => {}, people.find(([id]) => id !== state.chosen)?.[0]);
    const whyNot = () => explain({ not: {
      exchange: exchange.value, actor: actor.value, target: exchanges[exchange.selectedIndex].directed ? target.value : actor.value } });
    tools.replaceChildren(h("h2", {}, "Why"), back, h("span", { class: "gap" }), exchanges.length > 0 ? form("Why not?", whyNot, actor, exchange, target) : "",
      button("↕", () => home.classList.toggle("open"), { "aria-label": "Fold or unfold", title: "Fold or unfold" }));
  }
  return { explain, refresh, rebuild };
}
