// Draws what the player has learned, under whomever it is about.
/** @import { Game } from "./game.js" */
/** @import { Jotting } from "./types" */
import { capitalised, html } from "./dom.js";
import { words } from "./engine.js";
import { portrait } from "./portrait.js";

/** @param {Game} game @param {Jotting} jotting */
function drawJotting(game, { text, learned, sources, origin, believed }) {
  const tellers = sources.map((id) => game.face(id).name).join(", ");
  let source = learned === "told" ? words("page.rumour") : "";
  if (sources.length > 0) source = words("page.word_of", origin ? words("page.relayed", tellers, game.face(origin).name) : tellers);
  const claim = believed ? text : html("s", {}, html("span", { class: "unseen" }, `${words("page.crossed_out")}: `), text);
  return html("li", { dir: "auto" }, claim, source && html("small", {}, ` ${capitalised(source)}`));
}

/** @param {Game} game */
export function drawNotebook(game) {
  const isOfAPerson = (/** @type {Jotting} */ jotting) => game.faces.some((face) => jotting.about.includes(face.id));
  const groups = [
    { face: null, jottings: game.notebook.filter((jotting) => !isOfAPerson(jotting)) },
    ...game.faces.map((face) => ({ face, jottings: game.notebook.filter((jotting) => jotting.about.includes(face.id)) })),
  ];
  const sections = groups.filter(({ jottings }) => jottings.length > 0).map(({ face, jottings }) =>
    html("section", { "data-id": face?.id },
      html("h3", {}, face && portrait(face), face ? capitalised(face.name) : words("page.other_matters")),
      html("ul", {}, ...jottings.map((jotting) => drawJotting(game, jotting))),
    ));
  return sections.length > 0 ? sections : [html("p", { class: "aside" }, words("page.empty"))];
}
