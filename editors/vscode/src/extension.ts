// Starts `aileron lsp`. The server decides which files are Aileron's.
import { commands, window, workspace, type ExtensionContext } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** Other extensions give a chart's templates a language of their own. */
const LANGUAGES = ["yaml", "json", "helm"];
/** An old version in a diff is no part of the project. */
const SCHEMES = ["file", "untitled"];

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("aileron.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("aileron.path") && restart()),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.dispose();
}

async function restart(): Promise<void> {
  await deactivate();
  const command = workspace.getConfiguration("aileron").get("path", "aileron");
  const documentSelector = SCHEMES.flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language })));
  client = new LanguageClient("aileron", "Aileron", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot run "${command} lsp". Install Aileron, or set aileron.path.`);
  }
}
