import { commands, window, workspace, type ExtensionContext, type FileSystemWatcher } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const watcher = workspace.createFileSystemWatcher("{**/*.policy,**/locales/*.toml}");
  const restart = async (): Promise<void> => {
    await deactivate();
    await start(watcher);
  };
  context.subscriptions.push(
    watcher,
    commands.registerCommand("policyc.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("policyc.path") && restart()),
  );
  await start(watcher);
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
  client = undefined;
}

async function start(fileEvents: FileSystemWatcher): Promise<void> {
  const command = workspace.getConfiguration("policyc").get("path", "policyc");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "policy" }));
  client = new LanguageClient("policyc", { command, args: ["lsp"] }, { documentSelector, synchronize: { fileEvents } });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(`Cannot start "${command} lsp". Install policyc, or set policyc.path to where it is.`);
  }
}
