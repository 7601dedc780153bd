// The TextMate grammar, as VS Code's own tokenizer reads it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

const home = new URL("../../editors/vscode/", import.meta.url);
const require = createRequire(home);
const [oniguruma, textmate] = [require("vscode-oniguruma"), require("vscode-textmate")];
await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const registry = new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar: async () => JSON.parse(readFileSync(new URL("grammar.json", home), "utf8")) });
const grammar = await registry.loadGrammar("source.parlour");

function assertScopes(line, wanted) {
  const { tokens, ruleStack } = grammar.tokenizeLine(line, textmate.INITIAL);
  for (const [word, scope] of Object.entries(wanted)) {
    const token = tokens.find((own) => own.endIndex > line.indexOf(word));
    assert.match(token.scopes.at(-1), new RegExp(`^${scope}`), `${word} in ${line}`);
  }
  assert.equal(grammar.tokenizeLine("trait a", ruleStack).tokens[0].scopes.at(-1), "storage.type.parlour");
}

test("code, comments and names in any script have their scopes", () =>
  assertScopes('trigger "a # b" when добрый(Zoë), trust(x, y) > 0.5 # why',
    { trigger: "storage", "# b": "string", when: "keyword", добрый: "entity.name.function", Zoë: "entity.name.class", 0.5: "constant.numeric", "# why": "comment" }));

test("a line's tags stand out from its words", () =>
  assertScopes('  x: "Well, {y.they} {if kind(y): smiles|frowns} \\{"',
    { x: "variable.parameter.speaker", Well: "string", "y.they": "variable", kind: "entity.name.function", smiles: "string", "\\{": "constant.character" }));

test("a half-typed line does not colour the next", () => assertScopes('  x: "Well, {if kind(', { Well: "string" }));
