// Starts `parlour lsp` for .parlour files.
import { commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @type {LanguageClient | undefined} */
let client;

async function start() {
  await deactivate();
  /** @type {string} */
  const command = workspace.getConfiguration("parlour").get("path") || "parlour";
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "parlour" }));
  client = new LanguageClient("parlour", "Parlour", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    const message = `Parlour could not run “${command}”. Install the program, or say where it is.`;
    if (await window.showErrorMessage(message, "Open the setting")) await commands.executeCommand("workbench.action.openSettings", "parlour.path");
  }
}

/** @param {import("vscode").ExtensionContext} context */
export function activate(context) {
  context.subscriptions.push(commands.registerCommand("parlour.restart", start),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("parlour.path") && start()));
  void start();
}

export async function deactivate() {
  if (client?.isRunning()) await client.stop();
}
