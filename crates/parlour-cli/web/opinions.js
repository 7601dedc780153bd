// Where everyone stands on a topic, and a discussion round by round.
/** @import { Discussion, Feed, Opinions, Panel, Topic } from "./types" */
import { ask, askIfAny } from "./api.js";
import { chart, footAxis, label, pressable, scale, short } from "./charts.js";
import { figure, fill, h, hint, section, select, svg, table } from "./dom.js";
import { eventLink, personLinks, when } from "./events.js";
import { lengthOf, lostEvents, rest } from "./lists.js";
import { choose, nameOf, state } from "./state.js";

const [MOST_NAMED, MOST_SPEAKERS_NAMED, USUAL_DISCUSSIONS] = [40, 24, 200];
/** The height that each cluster has to itself, and that between two rounds. */
const [LANE, BETWEEN] = [14, 16];
const [VIEWS, FOOT] = [[-1, -0.5, 0, 0.5, 1], 38];
const picked = { topic: "", discussion: "" };

/** @param {Topic} topic @param {(view: number) => number} x @param {number} height */
const axis = ({ name, scale: ends }, x, height) => [
  VIEWS.map((view) => svg("path", { class: "rule", d: `M${x(view)} 18V${height}` })),
  footAxis(`View of ${name}`, VIEWS.map((view) => [x(view), figure(view)]), x(-1), x(1), height),
  label(x(-1), 6, ends[0] ?? "against", "start", "quiet"), label(x(1), 6, ends.at(-1) ?? "for", "end", "quiet")];

/** @param {Opinions} opinions */
function standings({ topic, views }) {
  const isNamed = views.length <= MOST_NAMED;
  const [x, row] = [scale(-1, 1, 104, 390), isNamed ? Math.max(Math.min(22, 420 / views.length), 15) : 340 / views.length];
  const rows = [...views].sort((one, other) => one.attitude - other.attitude).map((view, index) => {
    const [y, size] = [28 + index * row, isNamed ? 4 : 1.5];
    const marks = svg("g", { class: "view" }, isNamed && label(94, y, short(nameOf(view.name)), "end"), svg("path", { d: `M${x(view.attitude)} ${y}H${x(view.opinion)}` }),
      svg("rect", { x: x(view.opinion) - size, y: y - size, width: 2 * size, height: 2 * size }), svg("circle", { cx: x(view.attitude), cy: y, r: size - 0.5 }));
    return isNamed ? pressable(marks, `${nameOf(view.name)} thinks ${figure(view.attitude)} and says ${figure(view.opinion)}`, () => choose(view.name)) : marks;
  });
  const height = 28 + views.length * row;
  return chart(`Views on ${topic.name}`, 400, height + FOOT, axis(topic, x, height), rows);
}

/** Each cluster has a lane of its own, since two can span the same opinions. @param {Topic} topic @param {Discussion} discussion */
function rounds(topic, { start, rounds }) {
  const [x, isNamed] = [scale(-1, 1, 60, 380), start.length <= MOST_SPEAKERS_NAMED];
  const seated = start.toSorted((one, other) => one.opinion - other.opinion).map((view) => view.name);
  let top = isNamed ? 142 : 34;
  const stages = [{ views: start, clusters: [seated] }, ...rounds].map(({ views, clusters }) => {
    const [y, said] = [top, new Map(views.map((view) => [view.name, x(view.opinion)]))];
    top += clusters.length * LANE + BETWEEN;
    return { y, clusters, spots: new Map(clusters.flatMap((cluster, lane) => cluster.map((id) => [id, [said.get(id) ?? 0, y + lane * LANE]]))) };
  });
  const bands = stages.map(({ y, clusters, spots }, round) => [label(48, y + ((clusters.length - 1) * LANE) / 2, round === 0 ? "start" : `round ${round}`, "end", "quiet"),
    round > 0 && clusters.map((cluster, lane) => {
      const all = cluster.map((id) => spots.get(id)?.[0] ?? 0);
      return svg("rect", { class: "cluster", x: Math.min(...all) - 7, y: y + lane * LANE - 5.5, width: Math.max(...all) - Math.min(...all) + 14, height: 11, rx: 5.5 },
        svg("title", {}, cluster.map(nameOf).join(", ")));
    })]);
  // Names stand upright at even distances, so that none lies on the next.
  const seat = scale(-0.5, seated.length - 0.5, 60, 380);
  const lines = seated.map((id, place) => {
    const spots = stages.map((stage) => stage.spots.get(id) ?? [0, 0]);
    const name = short(nameOf(id));
    return svg("g", { class: "series first" }, svg("title", {}, nameOf(id)),
      isNamed && [svg("text", { class: "speaker", transform: `translate(${seat(place) + 4} 116) rotate(-90)` }, name), svg("path", { class: "leader", d: `M${seat(place)} 119L${spots[0].join(" ")}` })],
      svg("path", { d: `M${spots.map((spot) => spot.join(" ")).join("L")}` }), spots.map(([cx, cy]) => svg("circle", { cx, cy, r: 3 })));
  });
  const rows = rounds.map(({ clusters }, index) => [index + 1, clusters.map((cluster) => h("p", { class: "members" }, personLinks(cluster)))]);
  return [chart("What each said, round by round", 400, top - BETWEEN + FOOT, axis(topic, x, top - BETWEEN), bands, lines),
    hint(rounds.length === 0 ? "Its rounds are forgotten." : "Each band is a cluster that formed as the round began, drawn at what its people said by the end of it."),
    table(["Round\u00a0", "Clusters"], rows)];
}

/** @returns {Panel} */
export function opinions() {
  const { topics } = state.outline;
  const [left, right, chooser] = [h("div"), h("div"), h("span")];
  /** @param {Topic} topic @param {number} most @returns {Promise<Feed>} */
  const discussions = (topic, most) => ask({ inspector: "feed", kind: "discussion", topic: topic.id, page: { most } });

  /** The one that was discussed last. */
  async function liveliest() {
    /** @type {Feed} */
    const { items: [latest] } = await ask({ inspector: "feed", kind: "discussion", page: { most: 1 } });
    /** @type {Opinions | undefined} */
    const on = latest && (await askIfAny({ query: "opinions", subject: latest.name }));
    return on?.topic ?? topics[0];
  }

  async function refresh() {
    const topic = topics.find((own) => own.id === picked.topic) ?? (await liveliest());
    /** @type {[Opinions, Feed]} */
    const [all, { items: talks, total, whole_from }] =
      await Promise.all([ask({ query: "opinions", subject: topic.id }), discussions(topic, lengthOf("discussions", USUAL_DISCUSSIONS))]);
    if (picked.topic && picked.topic !== topic.id && topics.some((own) => own.id === picked.topic)) return;
    if (subject.value !== topic.id) subject.value = topic.id;
    fill(left, section(`Now: polarisation ${figure(all.polarisation)}`, hint("● thinks  □ says"), standings(all)));
    const talk = talks.find((own) => String(own.id) === picked.discussion) ?? talks[0];
    /** @type {[string, string][]} */
    const options = talks.map((own) => [String(own.id), `${when(own)}: ${own.text}`]);
    if (!chooser.contains(document.activeElement)) {
      fill(chooser, talk && select("Discussion", options, (id) => ((picked.discussion = id), refresh()), String(talk.id)));
    }
    fill(right, talk?.discussion ? section("Round by round", h("p", {}, eventLink(talk.id, talk.text)), rounds(topic, talk.discussion)) : hint("This topic has not been discussed yet."),
      rest("discussions", "discussions in the list", talks.length, total, refresh), lostEvents(whole_from));
  }
  const subject = select("Topic", topics.map((own) => [own.id, own.name]), (id) => (Object.assign(picked, { topic: id, discussion: "" }), refresh()));
  return { refresh, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, subject, h("span", { class: "gap" }), chooser), h("div", { class: "scroll split even" }, left, right)) };
}
