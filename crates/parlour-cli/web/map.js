// The live map: its camera, and people gliding from step to step.
/** @import { Atlas, Panel, Person } from "./types" */
import { button, h } from "./dom.js";
import { drawFigure, lot } from "./figure.js";
import { drawGround, signwriter } from "./scenery.js";
import { choose, nameOf, shell, state } from "./state.js";

/** A figure's height in cells, and the size of a cell in pixels from which faces and names are drawn. */
const [TALL, CLOSE] = [1.55, 15];
const [MOST_BUBBLES, MOST_ZOOM] = [5, 12];
/** The camera outlasts a reload of the world. Its centre is a share of the map's size. */
const view = { zoom: 1, x: 0.5, y: 0.5, follows: false };

/** Those who share a cell stand side by side in it. @param {Person[]} people @returns {Map<string, number[]>} */
function standing(people) {
  const crowds = Map.groupBy(people, (own) => String(own.position));
  return new Map([...crowds.values()].flatMap((crowd) => crowd.map(({ id, position = [0, 0] }, index) => {
    const [radius, angle] = [crowd.length > 1 ? Math.min(0.42 * Math.sqrt(index + 0.7), 1.3) : 0, index * 2.4 + lot(String(position))];
    return /** @type {[string, number[]]} */ ([id, [position[0] + 0.5 + radius * Math.cos(angle), position[1] + 0.85 + 0.6 * radius * Math.sin(angle)]]);
  })));
}

/** @param {Atlas} map @returns {Panel} */
export function liveMap(map) {
  const canvas = h("canvas", { tabindex: 0, role: "img", "aria-label": "The map. Arrow keys move it; plus and minus zoom." });
  const [ground, size] = [h("canvas"), [map.rows[0].length, map.rows.length]];
  const [pen, groundPen] = [canvas, ground].map((own) => /** @type {CanvasRenderingContext2D} */ (own.getContext("2d")));
  const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let [wanted, shown] = [standing(state.frame.people), standing(state.frame.people)];
  let [camera, groundKey, drawn, isQueued] = [{ x: 0, y: 0, cell: 1 }, "", 0, false];
  /** What a click can land on, the topmost first. @type {{box: number[], act: () => void}[]} */
  let targets = [];

  /** @param {number} passed In seconds. @returns {boolean} Whether anyone has further to go. */
  function glide(passed) {
    const share = isStill ? 1 : Math.min(1, passed * Math.max(5, state.isPlaying ? state.stepsASecond : 10));
    let isMoving = false;
    shown = new Map([...wanted].map(([id, to]) => {
      const from = shown.get(id) ?? to;
      isMoving ||= Math.hypot(to[0] - from[0], to[1] - from[1]) > 0.02;
      return [id, from.map((own, axis) => own + (to[axis] - own) * share)];
    }));
    return isMoving;
  }

  function aim() {
    const [width, height, sharp] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
    const [cell, followed] = [Math.min(width / (size[0] + 1), height / (size[1] + 2)) * view.zoom, view.follows && shown.get(state.chosen)];
    if (followed) Object.assign(view, { x: followed[0] / size[0], y: followed[1] / size[1] });
    camera = { cell, x: width / 2 - view.x * size[0] * cell, y: height / 2 - view.y * size[1] * cell };
    const key = JSON.stringify([camera, width, height, sharp, document.documentElement.dataset.theme]);
    if (key !== groundKey) {
      for (const own of [canvas, ground]) Object.assign(own, { width: width * sharp, height: height * sharp });
      groundPen.scale(sharp, sharp);
      drawGround(groundPen, map, camera);
      groundKey = key;
    }
    pen.reset();
    pen.drawImage(ground, 0, 0);
    const minute = state.frame.time?.minute ?? 720;
    pen.fillStyle = `rgb(24 30 80 / ${Math.min(Math.max(Math.abs(minute - 780) - 380, 0) / 400, 0.35)})`;
    pen.globalCompositeOperation = "source-atop";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.globalCompositeOperation = "source-over";
    pen.scale(sharp, sharp);
  }

  /** @param {number[]} place */
  const pixel = ([x, y]) => [camera.x + x * camera.cell, camera.y + y * camera.cell];

  /** @param {{person: Person, x: number, y: number}[]} figures @param {number} tall */
  function write(figures, tall) {
    const [signs, { latest, step }] = [signwriter(pen, canvas.clientWidth), state.frame];
    const lasts = Math.max(4, 3 * state.stepsASecond);
    const spoken = latest.filter((event) => step - event.step <= lasts).reverse().flatMap((event) => {
      const lines = (event.lines ?? []).filter((line) => line.speaker);
      const line = lines[Math.floor((Math.max(step - event.step - 1, 0) / lasts) * lines.length)];
      const speaker = figures.find((own) => own.person.id === line?.speaker);
      return speaker ? [{ event, line, speaker }] : [];
    });
    for (const { event, line, speaker } of spoken.slice(0, MOST_BUBBLES)) {
      const box = signs.bubble(line.text, speaker.x, speaker.y - tall);
      if (box) targets.unshift({ box, act: () => shell.explain({ event: event.id }) });
    }
    const chosen = figures.filter((own) => own.person.id === state.chosen);
    chosen.forEach(({ person, x, y }) => signs.caption(`▴ ${nameOf(person.id)}`, x, y + 3, "bold 12px system-ui, sans-serif"));
    for (const [place, ...others] of Map.groupBy(map.places, (own) => own.kind).values()) {
      for (const { name, cells } of others.length < 3 ? [place, ...others] : []) {
        const [x, y] = pixel([cells.reduce((sum, own) => sum + own[0], 0) / cells.length + 0.5, cells[0][1]]);
        signs.caption(name, x, y - 0.5 * camera.cell - 15, "italic 13px Georgia, serif");
      }
    }
    // In a crowd, a name would lie over the face of whoever stands in front.
    const isClear = (/** @type {{x: number, y: number}} */ { x, y }) => !figures.some((own) => Math.abs(own.x - x) < 24 && own.y > y && own.y - tall < y + 12);
    if (camera.cell >= CLOSE) figures.filter((own) => !chosen.includes(own) && isClear(own)).forEach(({ person, x, y }) => signs.caption(nameOf(person.id), x, y + 3, "10.5px system-ui, sans-serif"));
  }

  /** @param {number} now */
  function draw(now) {
    isQueued = false;
    if (!canvas.clientWidth || !canvas.clientHeight) return;
    const isMoving = glide(Math.min(now - drawn, 100) / 1000);
    drawn = now;
    aim();
    const tall = Math.max(TALL * camera.cell, 14);
    const figures = state.frame.people.map((person) => {
      const [x, y] = pixel(shown.get(person.id) ?? [0, 0]);
      return { person, x, y };
    }).filter(({ x, y }) => x > -tall && y > 0 && x < canvas.clientWidth + tall && y < canvas.clientHeight + tall).sort((one, other) => one.y - other.y);
    for (const { person, x, y } of figures) {
      const watched = shown.get(person.body?.gaze ?? "");
      pen.save();
      pen.transform(tall / 100, 0, 0, tall / 100, x, y);
      drawFigure(pen, person, watched ? Math.sign(pixel(watched)[0] - x) : person.facing?.[0] ?? 0, state.isPlaying && !isStill ? now / 110 + x : 1, camera.cell >= CLOSE);
      pen.restore();
    }
    targets = figures.map(({ person, x, y }) => ({ box: [x - tall / 4, y - tall, tall / 2, tall], act: () => (choose(person.id), redraw()) })).reverse();
    write(figures, tall);
    if (isMoving || state.isPlaying) redraw();
  }

  function redraw() {
    if (!isQueued) requestAnimationFrame(draw);
    isQueued = true;
  }
  /** @param {number} factor */
  function zoom(factor) {
    view.zoom = Math.min(Math.max(view.zoom * factor, 1), MOST_ZOOM);
    redraw();
  }
  /** @param {number[]} pixels */
  function pan(...pixels) {
    const [x, y] = [view.x, view.y].map((share, axis) => Math.min(Math.max(share + pixels[axis] / camera.cell / size[axis], 0), 1));
    Object.assign(view, { x, y, follows: false });
    redraw();
  }

  let dragged = 0;
  canvas.addEventListener("pointerdown", () => (dragged = 0));
  canvas.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
    if (buttons === 1 && (dragged += Math.hypot(movementX, movementY)) > 4) pan(-movementX, -movementY);
  });
  canvas.addEventListener("click", ({ offsetX: x, offsetY: y }) => {
    if (dragged <= 4) targets.find(({ box }) => x >= box[0] && x <= box[0] + box[2] && y >= box[1] && y <= box[1] + box[3])?.act();
  });
  canvas.addEventListener("wheel", (event) => zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15), { passive: true });
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: () => pan(-60, 0), ArrowRight: () => pan(60, 0), ArrowUp: () => pan(0, -60), ArrowDown: () => pan(0, 60),
    "+": () => zoom(1.4), "=": () => zoom(1.4), "-": () => zoom(1 / 1.4),
  };
  canvas.addEventListener("keydown", ({ key }) => keys[key]?.());
  new ResizeObserver(redraw).observe(canvas);

  const follow = () => ((view.follows = true), zoom(Math.max(1, 40 / camera.cell)));
  const whole = () => (Object.assign(view, { zoom: 1, x: 0.5, y: 0.5, follows: false }), redraw());
  const controls = h("div", { class: "row camera" }, button("+", () => zoom(1.4), { "aria-label": "Zoom in" }), button("−", () => zoom(1 / 1.4), { "aria-label": "Zoom out" }),
    button("Follow", follow, { title: "Keep the chosen character in view" }), button("Whole map", whole));
  async function refresh() {
    wanted = standing(state.frame.people);
    redraw();
  }
  return { refresh, root: h("div", { class: "panel map" }, canvas, controls) };
}
