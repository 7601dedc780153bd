// The graph of any relation, and one pair's history in it.
/** @import { History, Kind, Panel, Tie, Value } from "./types" */
import { ask, askIfAny } from "./api.js";
import { arrow, chart, footAxis, label, pressable, scale, short, ticks, valueAxis } from "./charts.js";
import { figure, fill, h, hint, select, svg, words } from "./dom.js";
import { capital, factLink, personLink } from "./events.js";
import { choose, everyone, nameOf, quoted, shell, state } from "./state.js";

const [MOST_PEOPLE, MOST_TIES] = [40, 120];
const picked = { kind: "", one: "", other: "" };

/** From -1 to 1, where 0 is the usual value. @param {Kind} kind @param {Value} value */
function strength({ range }, value) {
  if (typeof value !== "number" || !range) return value === false ? -1 : 1;
  const [low, usually, high] = range;
  return (value - usually) / (value < usually ? usually - low : high - usually);
}

/** The cast in an order that keeps those with strong ties together. @param {string[]} people @param {(Tie & {force: number})[]} all */
function seated(people, all) {
  const [left, order] = [new Set(people), /** @type {string[]} */ ([])];
  for (const first of people) {
    for (let next = /** @type {string | undefined} */ (first); next !== undefined && left.delete(next);) {
      order.push(next);
      next = all.find((tie) => tie.from === next && tie.force > 0 && left.has(tie.to))?.to;
    }
  }
  return order;
}

/** @param {Kind} kind @param {Tie[]} found @param {(one: string, other?: string) => void} pick */
function graph(kind, found, pick) {
  const isOwn = (/** @type {Tie} */ tie) => tie.from === picked.one || tie.to === picked.one;
  const all = found.map((tie) => ({ ...tie, force: strength(kind, tie.value) })).sort((one, other) => Math.abs(other.force) - Math.abs(one.force));
  const cast = state.names.size <= MOST_PEOPLE ? state.names.keys() : [picked.one, ...[...all.filter(isOwn), ...all].flatMap((tie) => [tie.from, tie.to])];
  const order = seated([...new Set(cast)].slice(0, MOST_PEOPLE), all);
  // Down one side and up the other, at even heights, so that no name lies on the next.
  const side = Math.ceil(order.length / 2);
  const seats = new Map(order.map((id, index) => [id, Math.acos(1 - (2 * (index % side) + 1) / side) + (index < side ? 0 : Math.PI)]));
  const at = (/** @type {string} */ id, beyond = 0) =>
    [260 + (160 + beyond) * Math.sin(seats.get(id) ?? 0), 215 - (185 + beyond) * Math.cos(seats.get(id) ?? 0)];
  const shown = all.filter((tie) => seats.has(tie.from) && seats.has(tie.to)).filter((tie, index) => index < MOST_TIES || (isOwn(tie) && Math.abs(tie.force) > Math.abs(all[0].force) / 10));
  const strongest = Math.abs(all[0]?.force) || 1;
  const edges = [...shown.filter((tie) => !isOwn(tie)), ...shown.filter(isOwn)].map((tie) => {
    const isMutual = found.some((own) => own.from === tie.to && own.to === tie.from && own.value === tie.value);
    if (isMutual && tie.from > tie.to) return null;
    const edge = arrow(at(tie.from), at(tie.to), `${tie.force < 0 ? "minus" : "plus"} ${isOwn(tie) ? "" : "faint"}`, 0.6 + (2.4 * Math.abs(tie.force)) / strongest, !isMutual);
    edge.prepend(svg("title", {}, `${nameOf(tie.from)} to ${nameOf(tie.to)}: ${figure(tie.value)}`));
    edge.addEventListener("click", () => pick(tie.from, tie.to));
    return edge;
  });
  const people = order.map((id) => {
    const [[x, y], [nameX, nameY]] = [at(id), at(id, 15)];
    const anchor = x < 260 ? "end" : "start";
    return pressable(svg("g", { class: id === picked.one ? "node chosen" : "node" }, svg("circle", { cx: x, cy: y, r: 6 }), label(nameX, nameY, short(nameOf(id)), anchor)), nameOf(id), () => (pick(id), choose(id)));
  });
  return [chart(`Who has ${words(kind.id)} toward whom`, 520, 430, edges, people),
    hint(found.length === 0 ? "Nobody has this yet." : "Solid is above the usual value, dashed below it.", shown.length < found.length && ` ${shown.length} of ${found.length} are drawn: the strongest, and those of ${nameOf(picked.one)}.`,
      order.length < state.names.size && ` ${order.length} of ${state.names.size} people are. Pick anyone above to see theirs.`)];
}

/** A step line through the remembered values, which breaks off wherever they are forgotten.
 * @param {History} history @param {(step: number) => number} x @param {(value: Value) => number} y */
function line({ usually, values, forgotten }, x, y) {
  const [from, to] = forgotten ?? [Infinity, -Infinity];
  const stretches = forgotten ? [[-Infinity, from - 1], [to, state.frame.step]] : [[-Infinity, state.frame.step]];
  return stretches.filter(([first, last]) => last > Math.max(first, 0) || (first > 0 && first === last)).map(([first, last]) => {
    const start = values.findLast((own) => own.step <= Math.max(first, 0));
    const moves = values.filter((own) => own.step > Math.max(first, 0) && own.step <= last);
    return svg("path", { d: `M${x(first)} ${y(start ? start.value : usually)}${moves.map((own) => `H${x(own.step)}V${y(own.value)}`).join("")}H${x(last)}` });
  });
}

/** In days or hours where there is a clock, and otherwise in steps. @param {(step: number) => number} x */
function timeAxis(x) {
  const { step, time } = state.frame;
  if (!time) return footAxis("Step", ticks(0, step, 5, step < 5 ? [1] : undefined).map((own) => [x(own), String(own)]), 44, 290, 182);
  const [now, hours] = [24 * time.day + time.minute / 60, (24 * step) / time.steps_a_day];
  const isInDays = hours > 48;
  const marks = isInDays ? ticks((now - hours) / 24, now / 24, 5, [1]).map((day) => 24 * day) : ticks(now - hours, now, 5, [1, 2, 3, 6, 12]);
  const named = (/** @type {number} */ hour) => (isInDays ? String(hour / 24) : `${Math.floor(hour % 24)}:${String(Math.round((hour % 1) * 60)).padStart(2, "0")}`);
  return footAxis(isInDays ? "Day" : "Time of day", marks.map((hour) => [x(step - ((now - hour) * time.steps_a_day) / 24), named(hour)]), 44, 290, 182);
}

/** @param {Kind} kind */
async function history(kind) {
  const pairs = [[picked.one, picked.other], [picked.other, picked.one]];
  /** @type {(History | undefined)[]} */
  const found = await Promise.all(pairs.map(([one, other]) => askIfAny({ inspector: "history", fact: `${kind.id}(${quoted(one)}, ${quoted(other)})` })));
  const series = found.flatMap((own, index) => (own ? [{ own, pair: pairs[index], look: index === 0 ? "first" : "second" }] : []));
  if (series.length === 0) return hint("Pick two people.");
  const values = series.flatMap(({ own }) => [own.value, ...own.values.map((each) => each.value), ...(own.values[0]?.step > 0 ? [own.usually] : [])]).map(Number);
  const room = kind.range ? (kind.range[2] - kind.range[0]) / 20 : 0;
  const [low, high] = kind.range ? [Math.max(Math.min(...values) - room, kind.range[0]), Math.min(Math.max(...values) + room, kind.range[2])] : [0, 1];
  const [across, up] = [scale(0, state.frame.step, 44, 290), scale(low, high, 180, 24)];
  const [x, y] = [(/** @type {number} */ step) => across(Math.max(step, 0)), (/** @type {Value} */ value) => up(Number(value))];
  const gaps = series.flatMap(({ own: { forgotten } }) => (forgotten && forgotten[1] > 0 ? [forgotten] : []));
  const shades = gaps.map(([from, to]) => svg("rect", { class: "forgotten", x: x(from - 1), y: 24, width: x(to) - x(from - 1), height: 156 }));
  const lines = series.map(({ own, look }) => svg("g", { class: `series ${look}` }, !own.is_label && line(own, x, y),
    own.values.map(({ step, value, event, text }) => {
      const dot = svg("circle", { cx: x(step), cy: y(value), r: event ? 3.5 : 2, class: !event && "bare" });
      return event ? pressable(dot, text ?? "", () => shell.explain({ event })) : dot;
    })));
  const levels = (kind.range ? ticks(low, high, 5) : [0, 1]).map((value) => /** @type {[number, string]} */ ([y(value), figure(kind.range ? value : value > 0)]));
  const axes = [valueAxis(capital(words(kind.id)), levels, 44, 290), timeAxis(x)];
  const lost = (/** @type {History} */ { forgotten }) => forgotten && forgotten[1] > 0 && ` Steps ${Math.max(forgotten[0], 0)} to ${forgotten[1] - 1} are forgotten.`;
  return [chart("Their history", 300, 218, shades, axes, lines),
    series.map(({ own, pair, look }) => h("p", {}, h("span", { class: `key ${look}` }), personLink(pair[0]), " to ", personLink(pair[1]), ": ", factLink(own.fact, figure(own.value)), ".", lost(own))),
    hint("A full dot is an event that changed it, and a hollow one is a value with no remembered event.", gaps.length > 0 && " No line is drawn where the values are forgotten.")];
}

/** @returns {Panel} */
export function ties() {
  const kinds = state.outline.kinds.filter((kind) => kind.people === 2);
  const current = () => kinds.find((own) => own.id === picked.kind) ?? kinds.find((own) => own.id === "liking") ?? kinds.find((own) => own.range) ?? kinds[0];
  const [left, right] = [h("div", { class: "fit" }), h("div")];
  if (!state.names.has(picked.one)) picked.one = state.chosen;
  /** @param {string} first @param {string} [second] */
  const pick = (first, second = "") => (Object.assign(picked, { one: first, other: second }), refresh());
  const [one, other] = [select("One", everyone(), pick), select("The other", everyone(), (id) => pick(picked.one, id))];
  async function refresh() {
    const kind = current();
    /** @type {Tie[]} */
    const found = await ask({ query: "ties", kind: kind.id });
    const closest = found.filter((tie) => tie.from === picked.one).sort((a, b) => Math.abs(strength(kind, b.value)) - Math.abs(strength(kind, a.value)))[0];
    if (!state.names.has(picked.other)) picked.other = closest?.to ?? everyone().find(([id]) => id !== picked.one)?.[0] ?? "";
    for (const [list, id] of /** @type {const} */ ([[one, picked.one], [other, picked.other]])) if (list.value !== id) list.value = id;
    fill(left, graph(kind, found, pick));
    fill(right, await history(kind));
  }
  const relation = select("Relation", kinds.map((kind) => [kind.id, words(kind.id)]), (id) => ((picked.kind = id), refresh()), current().id);
  return { refresh, root: h("div", { class: "panel" }, h("div", { class: "row tools" }, relation, h("span", { class: "gap" }), one, "and", other), h("div", { class: "scroll split" }, left, right)) };
}
