// The answer to any "why", from one paragraph down to the source line.
/** @import { Because, Child, FactStory, Ground, Question, Reason, Source, Weighing, WhyNot } from "./types" */
import { ask, askIfAny } from "./api.js";
import { bar } from "./charts.js";
import { button, figure, form, h, hint, section, select } from "./dom.js";
import { eventLink, factLink } from "./events.js";
import { everyone, state } from "./state.js";

const MOST_CAUSES = 30;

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

/** @param {Because[] | undefined} all @returns {Child} */
const causes = (all) =>
  all?.length ? h("ul", { class: "causes" }, all.slice(0, MOST_CAUSES).map((own) => h("li", {}, eventLink(own.id, own.text), causes(own.because)))) : null;

/** @param {Question} question @returns {Promise<[Child, Child]>} What led to it, and what was weighed. */
async function particulars(question) {
  if ("event" in question) {
    /** @type {Because} */
    const own = await ask({ query: "why", event: question.event, depth: 2 });
    return [section("It followed from", causes(own.because)), [
      weighing("Wanted", own.desire), weighing("Answered", own.response), section("Felt because", reasons(own.appraisals ?? [])),
      section("Shown because", reasons(own.displays ?? [])), section("It needed", grounds(own.facts)),
      section("It changed", (own.changes ?? []).map((change) => h("span", { class: "ground" }, factLink(change.fact), ` ${figure(change.before)} → ${figure(change.after)}`))),
      section("Written at", sourceLink(own.source))]];
  } else if ("fact" in question) {
    /** @type {FactStory | undefined} */
    const own = await askIfAny({ query: "why_fact", fact: question.fact, depth: 0 });
    return [section("Changed by", causes(own?.because)), own && section(own.fact, h("p", {}, `Began as ${figure(own.began_as)}. Now ${figure(own.value)}. `, sourceLink(own.source)))];
  }
  /** @type {WhyNot} */
  const own = await ask({ query: "why_not", ...question.not });
  return [section("It turns on", grounds(own.facts), sourceLink(own.source)),
    [weighing("Wanted", own.desire), weighing("The answer", own.response), weighing("Wanted more", own.instead)]];
}

/** @param {HTMLElement} home */
export function whyDock(home) {
  const [tools, body] = [h("div", { class: "row tools" }), h("div", { class: "scroll answer", "aria-live": "polite", tabindex: 0 })];
  /** @type {Question[]} */
  const asked = [];
  const back = button("Back", () => (asked.pop(), explain(/** @type {Question} */ (asked.pop()))), { disabled: true });
  home.append(tools, body);
  body.append(hint("Click any event, fact, feeling or belief to see why it is so."));

  /** @param {Question} question */
  async function explain(question) {
    /** @type {[{text: string}, [Child, Child]]} */
    const [account, [left, right]] = await Promise.all([ask({ query: "explain", ...question }), particulars(question)]);
    back.disabled = asked.push(question) < 2;
    const hadFocus = body.contains(document.activeElement);
    body.replaceChildren(h("div", {}, h("p", { class: "account" }, account.text), left), h("div", {}, right));
    body.scrollTop = 0;
    home.classList.add("open");
    if (hadFocus) body.focus();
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
  return { explain, rebuild };
}
