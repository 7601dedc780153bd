// The answer to any "why": its account, who saw it, what came of it, and the rest down to the source line.
/** @import { Aftermath, Because, Child, FactStory, Ground, Question, Reason, Source, Weighing, WhyNot } from "./types" */
import { Refusal, ask, askIfAny } from "./api.js";
import { bar } from "./charts.js";
import { button, figure, fill, form, h, hint, section, select } from "./dom.js";
import { capital, eventLink, factChip, inWords, personLinks, spokenLines, summary, whenAt, withNames } from "./events.js";
import { lengthOf, listed, rest } from "./lists.js";
import { everyone, nameOf, shell, state } from "./state.js";

const [USUAL_CAUSES, USUAL_SEQUELS, USUAL_WITNESSES] = [30, 5, 20];
/** While the world plays, an answer about the present is brought up to date this often, in milliseconds. */
const PACE = 400;

/** Opens the lines of source beneath itself. @param {Source | undefined} source */
export function sourceLink(source) {
  if (!source) return null;
  const home = h("span", { class: "source" });
  const link = button(`${source.file.split("/").at(-1)}:${source.line}`, async () => {
    if (home.childElementCount > 1) return home.lastChild?.remove();
    /** @type {[number, string][]} */
    const lines = await ask({ inspector: "source", ...source });
    const excerpt = h("div", { class: "excerpt" },
      h("pre", {}, lines.map(([line, text]) => h(line === source.line ? "mark" : "span", {}, `${String(line).padStart(4)}  ${text}\n`))),
      state.outline.files.includes(source.file) && button("Open in the editor", () => shell.edit(source)));
    home.append(excerpt);
    excerpt.scrollIntoView({ block: "nearest" });
  }, { class: "link file", title: source.file });
  home.append(link);
  return home;
}

/** @param {Ground[] | undefined} facts */
const grounds = (facts) => (facts ?? []).map((own) => factChip(own, own.value));

/** A rule with no title is known by its conditions, which come after the facts that met them. @param {Reason[]} all */
function reasons(all) {
  const most = Math.max(...all.map((own) => Math.abs(own.weight)));
  return all.map(({ rule, weight, facts, source }) => {
    const isCode = /^when .*[(<>=]/.test(rule) && Boolean(facts?.length);
    return h("div", { class: "reason" }, bar(weight, -most, most),
      h("div", {}, !isCode && h("p", {}, withNames(capital(rule))), grounds(facts), isCode && h("code", {}, rule, " "), sourceLink(source)));
  });
}

/** @param {string} title @param {Weighing | undefined} weighed */
const weighing = (title, weighed) => Boolean(weighed?.reasons?.length) && section(`${title}: ${figure(weighed?.total)}`, reasons(weighed?.reasons ?? []));

/** The latest first. @param {Because[] | undefined} all @param {() => unknown} redraw @returns {Child} */
function causes(all, redraw) {
  if (!all?.length) return null;
  const shown = all.toReversed().slice(0, lengthOf("causes", USUAL_CAUSES));
  return [h("ul", { class: "causes" }, shown.map((own) => h("li", {}, eventLink(own.id, own.text), causes(own.because, redraw)))),
    rest("causes", "events", shown.length, all.length, redraw)];
}

/** @param {Because} event @param {() => unknown} redraw */
function onlookers({ witnesses = [], glimpsed_by: glimpsers = [], guise, faded }, redraw) {
  const clear = witnesses.filter((id) => !glimpsers.includes(id));
  return section("Who saw it",
    clear.length > 0 && h("div", {}, listed("witnesses", clear, USUAL_WITNESSES, personLinks, redraw)),
    glimpsers.length > 0 && h("p", {}, personLinks(glimpsers), " could not tell who did it."),
    guise && witnesses.length > 0 && hint(`It was done as ${nameOf(guise)}.`),
    witnesses.length === 0 && hint(faded ? "Nobody else, so far as is remembered." : "Nobody else."));
}

/** @param {Because} event @param {Aftermath} aftermath @param {() => unknown} redraw */
function sequels(event, { felt, moved, later }, redraw) {
  const changes = (/** @type {Aftermath["moved"]} */ all) => all.map((own) => factChip(own, own.after, own.before));
  const all = [...(event.changes ?? []), ...moved].filter((change) => figure(change.before) !== figure(change.after) && !/^(saw|knows) /.test(change.name));
  const { belief, target } = event;
  const view = event.kind === "told" && belief && target && h("p", {}, personLinks([target]), belief.believed ? ` believed it, and was ${Math.round(100 * belief.confidence)}% sure.` : " doubted it.");
  return section("What came of it", view,
    later.total > 0 && h("ol", { class: "steps" }, later.items.map((own) => h("li", {}, h("time", {}, whenAt(own.step)), eventLink(own.id, own.text)))),
    rest("sequels", "later events", later.items.length, later.total, redraw),
    listed("feelings", felt, USUAL_SEQUELS, (shown) => shown.map((own) => h("p", { class: "felt" }, eventLink(own.id, own.text))), redraw),
    listed("changes", all, USUAL_SEQUELS, changes, redraw),
    !view && later.total + felt.length + all.length === 0 && hint("Nothing, so far."));
}

/** @param {Question} question @param {() => unknown} redraw @returns {Promise<[Child, Child]>} What comes above its account, and what below. */
async function particulars(question, redraw) {
  if ("event" in question) {
    /** @type {[Because, Aftermath]} */
    const [own, aftermath] = await Promise.all([ask({ query: "why", event: question.event, depth: 2 }),
      ask({ inspector: "aftermath", event: question.event, page: { most: lengthOf("sequels", USUAL_SEQUELS) } })]);
    const lost = own.faded ? "Its causes are forgotten." : own.forgotten.length > 0 && `${own.forgotten.length} of its causes are forgotten.`;
    const lines = spokenLines(own).slice(0, USUAL_SEQUELS).map((line) => h("p", { class: "line" }, line.speaker && h("b", {}, personLinks([line.speaker]), " "), line.text));
    return [[hint(whenAt(own.step), own.place && ` · ${nameOf(own.place)}`), h("h2", {}, summary(own)), lines], [
      !["emotion", "relation"].includes(own.kind) && onlookers(own, redraw), sequels(own, aftermath, redraw), section("It followed from", causes(own.because, redraw), lost && hint(lost)),
      weighing(`Why ${nameOf(own.actor)} wanted it`, own.desire), weighing(`How ${nameOf(own.target)} took it`, own.response),
      section("Felt because", reasons(own.appraisals ?? [])), section("Shown because", reasons(own.displays ?? [])),
      section("It needed", grounds(own.facts)), section("Written at", sourceLink(own.source))]];
  } else if ("fact" in question) {
    /** @type {FactStory | undefined} */
    const own = await askIfAny({ query: "why_fact", fact: question.fact, depth: 0 });
    const began = own && (own.source || !own.partly_forgotten) && (typeof own.value === "number" ? `It began as ${figure(own.began_as)}. ` : `It was ${own.began_as ? "" : "not "}so at first. `);
    return [own && h("h2", {}, withNames(capital(inWords(own))), own.value !== true && `: ${own.value === false ? "not so" : figure(own.value)}`), [
      section("Changed by", causes(own?.because, redraw), own?.partly_forgotten && hint("Earlier changes are forgotten.")),
      own && section("In the source", h("p", {}, h("code", {}, own.fact)), h("p", {}, began, sourceLink(own.source)))]];
  }
  /** @type {WhyNot} */
  const own = await ask({ query: "why_not", ...question.not });
  return [null, [section("It turns on", grounds(own.facts), sourceLink(own.source)),
    weighing("Wanted", own.desire), weighing("The answer", own.response), weighing("Wanted more", own.instead)]];
}

/** An id can come to stand for another event, once the game has gone another way. @param {Question} question */
async function identity(question) {
  if (!("event" in question)) return "";
  /** @type {Because | undefined} */
  const own = await askIfAny({ query: "why", event: question.event, depth: 0 });
  return JSON.stringify([own?.step, own?.text, own?.actor, own?.target]);
}

/** An account that opens with its event's own sentence need not, under that as a heading. @param {string} account @param {string} identity */
function withoutOpening(account, identity) {
  const sentence = identity && JSON.parse(identity)[1];
  return sentence && account.startsWith(sentence) ? account.slice(sentence.length).trim() : account;
}

/** It changes whenever an answer about the present could. */
const present = () => `${state.frame.revision} ${state.frame.step} ${state.frame.next_event}`;

/** @param {HTMLElement} home */
export function whyPanel(home) {
  const [whyNot, body] = [h("div", { class: "why-not" }), h("div", { class: "scroll answer", "aria-live": "polite", tabindex: 0 })];
  /** @type {{question: Question, identity: string}[]} */
  const asked = [];
  let answered = { present: "", at: 0, turn: 0 };
  const back = button("Back", () => (asked.pop(), answer()), { disabled: true });
  const toggle = () => ((home.hidden = !home.hidden), refresh());
  home.append(h("div", { class: "row tools" }, h("b", {}, "Why"), h("span", { class: "gap" }), back, button("✕", toggle, { "aria-label": "Close Why" })), body, whyNot);
  fill(body, hint("Click any event, fact, feeling or belief to see why it is so, who saw it, and what came of it."));

  /** Answers the latest question as the game now stands. */
  async function answer() {
    const [latest, turn] = [asked.at(-1), answered.turn + 1];
    if (!latest) return;
    answered = { present: present(), at: performance.now(), turn };
    /** @type {Child} */
    let shown = hint("That event is not in the game as it now stands.");
    try {
      if ((await identity(latest.question)) === latest.identity) {
        /** @type {[{text: string}, [Child, Child]]} */
        const [account, [above, below]] = await Promise.all([ask({ query: "explain", ...latest.question }), particulars(latest.question, answer)]);
        // An account of a fact opens with the fact as the language writes it, which the heading has said plainly.
        const text = "fact" in latest.question && above ? account.text.replace(/^`[^`]*`.*?\.(\s+|$)/, "") : withoutOpening(account.text, latest.identity);
        shown = [above, h("p", { class: "account" }, withNames(text)), below];
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      shown = hint(capital(error.message));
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
    home.hidden = false;
    body.scrollTop = 0;
    if (hadFocus) body.focus();
  }

  async function refresh() {
    const isHurried = state.isPlaying && performance.now() - answered.at < PACE;
    if (!home.hidden && answered.present !== present() && !isHurried) await answer();
  }

  function rebuild() {
    const [people, { exchanges }] = [everyone(), state.outline];
    const [was, had, to] = [...whyNot.querySelectorAll("select")].map((list) => list.value);
    const actor = select("Who did not", people, () => {}, was ?? state.chosen);
    const exchange = select("Do what", exchanges.map((own) => [own.id, own.name]), () => {}, had);
    const target = select("To whom", people, () => {}, to ?? people.find(([id]) => id !== state.chosen)?.[0]);
    const submit = () => explain({ not: {
      exchange: exchange.value, actor: actor.value, target: exchanges[exchange.selectedIndex].directed ? target.value : actor.value } });
    whyNot.replaceChildren(exchanges.length > 0 ? form("Why not?", submit, actor, exchange, target) : "");
  }
  return { explain, refresh, rebuild, toggle };
}
