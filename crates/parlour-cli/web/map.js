// The live map: its camera, and people gliding from step to step.
/** @import { Atlas, Panel, Person } from "./types" */
import { button, h } from "./dom.js";
import { drawFigure, lot } from "./figure.js";
import { scenery, theme } from "./scenery.js";
import { signwriter } from "./signs.js";
import { nameOf, pick, shell, state } from "./state.js";
import { ownTiles } from "./tiles.js";

/** A figure's height in cells, and the size of a cell in pixels from which faces and names are drawn. */
const [TALL, CLOSE] = [1.55, 15];
const [MOST_BUBBLES, MOST_ZOOM] = [4, 12];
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
  const land = scenery(map);
  /** @type {Awaited<ReturnType<typeof ownTiles>>} */
  let tiles;
  ownTiles().then((found) => (([tiles, groundKey] = [found, ""]), redraw()));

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
    const [cell, followed] = [Math.min(width / (size[0] + 1), height / (size[1] + 3)) * view.zoom, view.follows && shown.get(state.chosen)];
    if (followed) Object.assign(view, { x: followed[0] / size[0], y: followed[1] / size[1] });
    camera = { cell, x: width / 2 - view.x * size[0] * cell, y: height / 2 - view.y * size[1] * cell };
    const key = JSON.stringify([camera, width, height, sharp, document.documentElement.dataset.theme]);
    if (key !== groundKey) {
      for (const own of [canvas, ground]) Object.assign(own, { width: width * sharp, height: height * sharp });
      groundPen.scale(sharp, sharp);
      if (tiles) tiles(groundPen, camera, size);
      else land.drawGround(groundPen, camera);
      groundKey = key;
    }
    pen.reset();
    pen.drawImage(ground, 0, 0);
    pen.scale(sharp, sharp);
    const dusk = Math.min(Math.max(Math.abs((state.frame.time?.minute ?? 720) - 780) - 380, 0) / 400, 0.35);
    if (!tiles) land.drawRoofs(pen, camera, new Set(state.frame.people.map((person) => String(person.position))), dusk > 0);
    pen.fillStyle = `rgb(24 30 80 / ${dusk})`;
    pen.globalCompositeOperation = "source-atop";
    pen.fillRect(0, 0, width, height);
    pen.globalCompositeOperation = "source-over";
  }

  /** @param {number[]} place */
  const pixel = ([x, y]) => [camera.x + x * camera.cell, camera.y + y * camera.cell];

  /** @param {{person: Person, x: number, y: number, box: number[]}[]} figures */
  function signsFor(figures) {
    const signs = signwriter(pen, [canvas.clientWidth, canvas.clientHeight], [...figures.map((own) => own.box), [controls.offsetLeft, controls.offsetTop, controls.offsetWidth, controls.offsetHeight]]);
    const { latest, step, player } = state.frame;
    const marked = figures.filter((own) => [state.chosen, player].includes(own.person.id));
    for (const { person, box } of marked) signs.tag(person.id === player ? `${nameOf(person.id)} (you)` : nameOf(person.id), box);
    const lasts = Math.max(4, 3 * state.stepsASecond);
    const spoken = latest.filter((event) => step - event.step <= lasts).reverse().flatMap((event) => {
      const lines = (event.lines ?? []).filter((line) => line.speaker);
      const line = lines[Math.floor((Math.max(step - event.step - 1, 0) / lasts) * lines.length)];
      const speaker = figures.find((own) => own.person.id === line?.speaker);
      return speaker ? [{ event, line, speaker }] : [];
    });
    for (const { event, line, speaker } of spoken.filter((own) => own === spoken.find((other) => other.speaker === own.speaker)).slice(0, MOST_BUBBLES)) {
      const box = signs.bubble(line.text, speaker.box);
      if (box) targets.unshift({ box, act: () => shell.explain({ event: event.id }) });
    }
    for (const namesakes of Map.groupBy(land.sites, (site) => site.kind).values()) {
      for (const { name, box, isIndoors } of namesakes.length <= 3 ? namesakes : []) {
        const margin = isIndoors ? 1 : 0.3;
        const [[x, top], [, bottom]] = [pixel([box[0] + box[2] / 2, box[1] - margin]), pixel([0, box[1] + box[3] + margin])];
        signs.caption(name, [[x, top - 15], [x, bottom + 2], [x, top - 30], [x, bottom + 16]], "italic 13px Georgia, serif");
      }
    }
    for (const { person, x, y, box } of camera.cell >= CLOSE ? figures.filter((own) => !marked.includes(own)) : []) {
      const sign = signs.caption(nameOf(person.id), [[x, y + 2], [x, box[1] - 14]], "10.5px system-ui, sans-serif");
      if (sign) targets.push({ box: sign, act: () => pick(person.id) });
    }
    return signs;
  }

  /** @param {{person: Person, x: number, y: number}[]} figures @param {number} tall @param {number} now */
  function drawFigures(figures, tall, now) {
    for (const { person, x, y } of figures) {
      const watched = shown.get(person.body?.gaze ?? "");
      pen.save();
      pen.transform(tall / 100, 0, 0, tall / 100, x, y);
      if (person.id === state.chosen) {
        pen.beginPath();
        pen.ellipse(0, -1, 34, 13, 0, 0, 2 * Math.PI);
        Object.assign(pen, { strokeStyle: theme().accent, lineWidth: 7 }).stroke();
      }
      drawFigure(pen, person, watched ? Math.sign(pixel(watched)[0] - x) : person.facing?.[0] ?? 0, state.isPlaying && !isStill ? now / 110 + x : 1, camera.cell >= CLOSE);
      pen.restore();
    }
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
      return { person, x, y, box: person.asleep ? [x - tall / 2, y - tall / 3, tall, tall / 3] : [x - tall / 4, y - tall, tall / 2, tall] };
    }).filter(({ x, y }) => x > -tall && y > 0 && x < canvas.clientWidth + tall && y < canvas.clientHeight + tall).sort((one, other) => one.y - other.y);
    targets = figures.map(({ person, box }) => ({ box, act: () => pick(person.id) })).reverse();
    signsFor(figures).draw(() => drawFigures(figures, tall, now));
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
