// node page/build.js PACKAGE OUT.html   A browser loads no modules from disk, so all of them go into the page itself.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const installed = pathToFileURL(`${process.argv[2]}/`).href;
const read = (/** @type {string} */ name, base = installed) => readFileSync(new URL(name, base));
const source = (/** @type {string} */ name) => read(name).toString().replaceAll('from "./', 'from "parlour/');
const address = (/** @type {string} */ name) => `data:text/javascript;base64,${Buffer.from(source(name)).toString("base64")}`;
const imports = { parlour: address("index.js"), "parlour/calls.js": address("calls.js"), "parlour/engine.js": address("engine.js") };
const licences = ["MIT", "THIRD-PARTY"].map((name) => read(`LICENSE-${name}`)).join("\n").replaceAll("</", "<\\/");
const script = `<script type="text/plain" id="licences">${licences}</script>
<script type="importmap">${JSON.stringify({ imports })}</script>
<script type="module">
import { init } from "parlour";
await init(await (await fetch("data:application/wasm;base64,${read("parlour.wasm").toString("base64")}")).arrayBuffer());
${read("tavern.js", import.meta.url)}</script>`;
writeFileSync(process.argv[3], read("index.html", import.meta.url).toString().replace("<!-- script -->", () => script));
