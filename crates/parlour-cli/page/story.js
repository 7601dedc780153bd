// Draws the story, a passage at a time.
/** @import { Passage, Speech } from "./types" */
import { capitalised, html } from "./dom.js";
import { words } from "./engine.js";
import { portrait } from "./portrait.js";

/** @param {Speech} speech @param {string} player */
export function drawSpeech({ face, text, tags }, player) {
  const attributes = { "data-tags": tags.join(" ") || null, dir: "auto" };
  if (!face) return html("p", { class: "narration", ...attributes }, text);
  const said = html("span", { class: "said" }, html("b", {}, `${capitalised(face.name)} `), html("span", attributes, text));
  return html("p", { class: face.id === player ? "speech own" : "speech", "data-id": face.id }, portrait(face), said);
}

/** @param {Passage} passage @param {string} player */
export function drawPassage({ kind, event, text, speeches = [], items, lie }, player) {
  const heading = text && (kind === "chapter" ? html("h2", {}, text.replace(/\.$/, "")) : html("p", { class: "summary", dir: "auto" }, text));
  return html("div", { class: `passage ${kind}`, "data-event": event },
    heading,
    lie && html("p", { class: "lie" }, words("page.lie")),
    ...speeches.map((speech) => drawSpeech(speech, player)),
    items && html("ul", {}, ...items.map((item) => html("li", { dir: "auto" }, item))),
  );
}
