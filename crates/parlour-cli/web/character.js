// One person, inside and out.
/** @import { Belief, Child, Feeling, Feelings, Habits, Memory, Opinions, Panel, SelfAwareness, Value, Volition } from "./types" */
import { askIfAny } from "./api.js";
import { bar } from "./charts.js";
import { figure, fill, h, hint, section, select, table, words } from "./dom.js";
import { capital, eventLink, factLink, inWords, personLink, withNames } from "./events.js";
import { portrait } from "./figure.js";
import { fits, lengthOf, listed, rest, searchBox } from "./lists.js";
import { choose, everyone, nameOf, quoted, state, uses } from "./state.js";

const [USUAL, USUAL_NAMES, USUAL_STAYS, FAINTEST] = [10, 4, 5, 0.03];
const filter = { search: "" };

/** @param {string} id @param {Record<string, number>} scores */
const scoreRows = (id, scores) => Object.entries(scores).map(([name, value]) => {
  const kind = state.outline.kinds.find((own) => own.id === name);
  return h("div", { class: "pair" }, kind ? factLink(`${name}(${quoted(id)})`, words(name)) : words(name), bar(value, kind?.range?.[0] ?? -1, kind?.range?.[2] ?? 1));
});

/** @param {string} id @param {Feelings} feelings */
function emotions(id, { felt, shown, mood }) {
  const strongest = (/** @type {Feeling[]} */ all, /** @type {string} */ name) => all.find((own) => own.emotion === name);
  const rows = [...new Set([...felt, ...shown].filter((own) => own.intensity >= FAINTEST).map((own) => own.emotion))].map((name) => {
    const toward = strongest(felt, name)?.toward;
    return [[factLink(`${quoted(id)} feels ${name}${toward ? ` at ${quoted(toward)}` : ""}`, words(name)), toward && [name.endsWith("_for") ? " " : " toward ", personLink(toward)]], ...[felt, shown].map((all) => bar(strongest(all, name)?.intensity ?? 0))];
  });
  return section(mood.name ? `Feelings: ${mood.name}` : "Feelings", table(["", "Felt", "Shown"], rows) || hint("Calm."));
}

/** Each intent once, with those of whom it is wanted most. @param {string} id @param {Volition[]} wants @param {() => unknown} refresh */
function wishes(id, wants, refresh) {
  const all = wants.filter((want) => want.weight > 0 && fits(filter, `${want.intent} ${nameOf(want.to)}`)).sort((one, other) => other.weight - one.weight);
  return listed("wants", [...Map.groupBy(all, (want) => want.intent)], USUAL, (shown) => shown.map(([intent, own]) => {
    const others = own.filter((want) => want.to !== id);
    const people = others.slice(0, lengthOf(intent, USUAL_NAMES)).map((want, index) => [index ? ", " : ": ", personLink(want.to)]);
    return h("div", { class: "pair" }, h("div", {}, capital(asWish(intent)), people, rest(intent, "people", people.length, others.length, refresh)), bar(own[0].weight, 0, all[0].weight));
  }), refresh);
}

/** The one that is being carried out comes first. @param {string} id @param {SelfAwareness["plans"]} all */
function plans(id, all) {
  const { goal } = state.frame.people.find((own) => own.id === id) ?? {};
  const foremost = all.filter((plan) => all.every((other) => other.priority <= plan.priority));
  const active = foremost.findLast((plan) => plan.goal === goal) ?? foremost.at(-1);
  return all.toSorted((one, other) => Number(other === active) - Number(one === active)).map((plan) =>
    h("div", { class: plan === active ? "plan active" : "plan" }, h("span", { class: "chip" }, plan === active ? "now" : "waiting"), eventLink(plan.event, capital(words(plan.goal ?? "what the player asked"))),
      h("p", { class: "hint" }, withNames(plan.steps.map(words).join(" → ")))));
}

/** Such as `to start dating`, `trust up` or `their trust up`, as a wish. @param {string} intent */
const asWish = (intent) => words(intent).replace(/\(.*?\)/g, "").replace(/^(.*) up$/, "raise $1").replace(/^(.*) down$/, "lower $1");

/** @param {Belief} belief */
function beliefLine(belief) {
  const { value, text, place, learned, source, confidence, believed, set_aside, event } = belief;
  const how = { did: "did it", saw: "saw it", inferred: "worked it out", knew: "always knew" }[learned] ?? (source ? `from ${nameOf(source)}` : "a rumour");
  const held = capital(text ?? (typeof value === "number" ? `${inWords(belief)} is ${figure(value)}` : `${value ? "" : "not so: "}${inWords(belief)}`));
  return h("p", {}, event ? eventLink(event, held) : withNames(held), " ",
    h("span", { class: "hint" }, withNames(`${place ? `at ${nameOf(place)}, ` : ""}${how}, ${set_aside ? "set aside, " : believed ? "" : "doubted, "}${Math.round(100 * confidence)}% sure`)));
}

/** @param {string} id @param {() => unknown} refresh @returns {Promise<Child>} */
async function sheet(id, refresh) {
  /** @template T @param {boolean} isUsed @param {string} query @returns {Promise<T | undefined>} */
  const about = async (isUsed, query) => (isUsed ? askIfAny({ query, character: id }) : undefined);
  /** @type {[Feelings?, SelfAwareness?, Belief[]?, Habits?, Volition[]?, {fact: string, value: Value}[]?, Memory[]?]} */
  const [feelings, self, beliefs, habits, wants, facts, memories] = await Promise.all([about(uses("emotion"), "feelings"), about(uses("life"), "self_awareness"),
    about(uses("knowledge"), "beliefs"), about(uses("learning"), "habits"), about(true, "volitions"), about(true, "facts_about"), about(uses("knowledge"), "recall")]);
  const topics = state.outline.topics.filter((topic) => fits(filter, `${topic.id} ${topic.name}`));
  /** @type {(Opinions | undefined)[]} */
  const opinions = await Promise.all(topics.slice(0, lengthOf("topics", USUAL)).map((topic) => askIfAny({ query: "opinions", subject: topic.id })));
  const views = opinions.flatMap((all) => all?.views.filter((view) => view.name === id)
    .map((view) => [factLink(`attitude of ${quoted(id)} on ${all.topic.id}`, all.topic.name), bar(view.attitude, -1), bar(view.opinion, -1)]) ?? []);
  const shownElsewhere = new Set([...Object.keys(self?.needs ?? {}), ...Object.keys(feelings?.personality ?? {}), ...(feelings?.felt ?? []).map((own) => own.emotion)]);
  const own = (facts ?? []).filter(({ fact }) => /^[^ ]+\(|^"/.test(fact) && !fact.includes(",") && !/ (knows|saw) /.test(fact) && !shownElsewhere.has(fact.split("(")[0]) && fits(filter, fact));
  const held = (beliefs ?? []).filter((belief) => fits(filter, `${belief.text ?? ""} ${belief.fact} ${nameOf(belief.source)}`))
    .toReversed().sort((one, other) => Number(!one.text) - Number(!other.text));
  const stays = (memories ?? []).filter((memory) => memory.until !== null && fits(filter, memory.text)).toReversed();
  const markers = (habits?.markers ?? []).filter((marker) => fits(filter, [marker.option, ...marker.context].join(" "))).sort((one, other) => other.times - one.times);
  return [
    feelings && emotions(id, feelings),
    section("Plans", plans(id, self?.plans ?? [])),
    section("Needs", scoreRows(id, self?.needs ?? {})),
    section("Wants", wishes(id, wants ?? [], refresh)),
    section("Views", table(["", "Thinks", "Says"], views), rest("topics", "topics", opinions.length, topics.length, refresh)),
    section("Beliefs", listed("beliefs", held, USUAL, (shown) => shown.map(beliefLine), refresh)),
    section("Where they were", stays.length > 0 && listed("stays", stays, USUAL_STAYS, (shown) => shown.map((stay) => h("p", {}, withNames(stay.text))), refresh)),
    section("Habits", listed("habits", markers, USUAL, (shown) => table(["", "When", "Worth"], shown.map((marker) =>
      [words(marker.option), marker.context.map(words).join(", ") || "always", bar(marker.value, -1)])), refresh)),
    section("Personality", scoreRows(id, feelings?.personality ?? {})),
    section("Also", listed("facts", own, 4 * USUAL, (shown) => shown.map(({ fact, value }) =>
      h("span", { class: "ground" }, factLink(fact, words(fact.split("(")[0])), value !== true && ` ${figure(value)}`)), refresh)),
  ];
}

/** @returns {Panel} */
export function character() {
  const [who, face, heading, body] = [select("Character", everyone(), choose), h("canvas", { width: 160, height: 200, "aria-hidden": "true" }), h("div"), h("div")];
  async function refresh() {
    const [id, { outline, frame }] = [state.chosen, state];
    if (who.value !== id) who.value = id;
    const person = frame.people.find((own) => own.id === id) ?? { id };
    portrait(face, person);
    const doing = [person.roles?.join(", "), person.place, person.asleep ? "asleep" : person.action, person.carries?.length && `has ${person.carries.join(", ")}`];
    fill(heading, h("h2", {}, nameOf(id)), h("p", {}, outline.characters.find((own) => own.id === id)?.about), hint(words(doing.filter(Boolean).join(" · "))));
    const drawn = await sheet(id, refresh);
    if (id === state.chosen) fill(body, drawn);
  }
  return { refresh, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, who, searchBox("Search this sheet", filter, refresh)), h("div", { class: "scroll" }, h("div", { class: "portrait" }, face, heading), body)) };
}
