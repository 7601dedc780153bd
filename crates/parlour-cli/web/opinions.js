// Where everyone stands on a topic, and a discussion round by round.
/** @import { Discussion, Happening, Opinions, Panel, Topic } from "./types" */
import { ask } from "./api.js";
import { chart, label, pressable, scale } from "./charts.js";
import { figure, fill, h, hint, section, select, svg } from "./dom.js";
import { eventLink, when } from "./events.js";
import { choose, nameOf, state } from "./state.js";

const MOST_NAMED = 40;
const picked = { topic: "", discussion: "" };

/** @param {Topic} topic @param {(view: number) => number} x @param {number} height */
const axis = ({ scale: ends }, x, height) => [
  [-1, 0, 1].map((view) => svg("path", { class: "rule", d: `M${x(view)} 18V${height}` })),
  label(x(-1), 6, ends[0] ?? "against", "start", "quiet"), label(x(1), 6, ends.at(-1) ?? "for", "end", "quiet")];

/** @param {Opinions} opinions */
function standings({ topic, views }) {
  const isNamed = views.length <= MOST_NAMED;
  const [x, row] = [scale(-1, 1, 90, 390), isNamed ? Math.min(22, 420 / views.length) : 340 / views.length];
  const rows = [...views].sort((one, other) => one.attitude - other.attitude).map((view, index) => {
    const [y, size] = [28 + index * row, isNamed ? 4 : 1.5];
    const marks = svg("g", { class: "view" }, isNamed && label(82, y, nameOf(view.name), "end"), svg("path", { d: `M${x(view.attitude)} ${y}H${x(view.opinion)}` }),
      svg("rect", { x: x(view.opinion) - size, y: y - size, width: 2 * size, height: 2 * size }), svg("circle", { cx: x(view.attitude), cy: y, r: size - 0.5 }));
    return isNamed ? pressable(marks, `${nameOf(view.name)} thinks ${figure(view.attitude)} and says ${figure(view.opinion)}`, () => choose(view.name)) : marks;
  });
  const height = 28 + views.length * row;
  return chart(`Views on ${topic.name}`, 400, height, axis(topic, x, height), rows);
}

/** @param {Topic} topic @param {Discussion} discussion */
function rounds(topic, { start, rounds }) {
  const stages = [{ views: start, clusters: /** @type {string[][]} */ ([]) }, ...rounds];
  const [x, y] = [scale(-1, 1, 60, 380), scale(0, rounds.length, 75, 260)];
  const voiced = (/** @type {number} */ stage, /** @type {string} */ id) => x(stages[stage].views.find((own) => own.name === id)?.opinion ?? 0);
  const clusters = stages.map((stage, index) => [label(48, y(index), index === 0 ? "start" : `round ${index}`, "end", "quiet"),
    stage.clusters.map((cluster) => {
      const all = cluster.map((id) => voiced(index, id));
      return svg("rect", { class: "cluster", x: Math.min(...all) - 8, y: y(index) - 8, width: Math.max(...all) - Math.min(...all) + 16, height: 16, rx: 8 });
    })]);
  const lines = [...start].sort((one, other) => one.opinion - other.opinion).map(({ name }, place) => svg("g", { class: "series first" }, svg("title", {}, nameOf(name)),
    label(voiced(0, name), 60 - (place % 3) * 14, nameOf(name)), svg("path", { d: `M${stages.map((_, index) => `${voiced(index, name)} ${y(index)}`).join("L")}` }),
    stages.map((_, index) => svg("circle", { cx: voiced(index, name), cy: y(index), r: 3 }))));
  return chart("What each said, round by round", 400, 280, axis(topic, x, 275), clusters, lines);
}

/** @returns {Panel} */
export function opinions() {
  const { topics } = state.outline;
  const [left, right, chooser] = [h("div"), h("div"), h("span")];
  async function refresh() {
    /** @type {Happening[]} */
    const talks = await ask({ inspector: "feed", kind: "discussion" });
    const topic = topics.find((own) => own.id === picked.topic) ?? topics.find((own) => own.id === talks[0]?.name) ?? topics[0];
    if (subject.value !== topic.id) subject.value = topic.id;
    /** @type {Opinions} */
    const all = await ask({ query: "opinions", subject: topic.id });
    fill(left, section(`Now: polarisation ${figure(all.polarisation)}`, hint("● thinks  □ says"), standings(all)));
    const talk = talks.find((own) => String(own.id) === picked.discussion) ?? talks.find((own) => own.name === topic.id) ?? talks[0];
    /** @type {[string, string][]} */
    const listed = talks.map((own) => [String(own.id), `${when(own)}: ${own.text}`]);
    if (!chooser.contains(document.activeElement)) {
      fill(chooser, talk && select("Discussion", listed, (id) => ((picked.discussion = id), refresh()), String(talk.id)));
    }
    fill(right, talk?.discussion
      ? section("Round by round", h("p", {}, eventLink(talk.id, talk.text)), rounds(topics.find((own) => own.id === talk.name) ?? topic, talk.discussion), hint("A band holds those who cluster together."))
      : hint("Nothing has been discussed yet."));
  }
  const subject = select("Topic", topics.map((own) => [own.id, own.name]), (id) => (Object.assign(picked, { topic: id, discussion: "" }), refresh()));
  return { refresh, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, subject, h("span", { class: "gap" }), chooser), h("div", { class: "scroll split even" }, left, right)) };
}
