// Starts `pennon lsp`, which does all the work, or says how to point to it.

import { commands, type ExtensionContext, type FileSystemWatcher, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findPennon } from "./finding";

let client: LanguageClient | undefined;
/** Why there is no server. It waits for a rule file, since most YAML is not Pennon's. */
let complaint: string | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const watcher = workspace.createFileSystemWatcher("**/*.{rules,yaml,yml,csv}");
  let latest = Promise.resolve();
  const restart = () => {
    latest = latest.then(deactivate).then(() => start(watcher));
    return latest;
  };
  context.subscriptions.push(
    watcher,
    commands.registerCommand("pennon.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidOpenTextDocument(complain),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("pennon.path")) {
        void restart();
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  // A server that has already died cannot be stopped, and need not be.
  await stopping?.dispose().catch(() => undefined);
}

async function start(watcher: FileSystemWatcher): Promise<void> {
  const setting = workspace.getConfiguration("pennon").get("path", "").trim();
  const trusted = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  const command = findPennon({ setting, folders: trusted.map((it) => it.uri.fsPath) });
  if (command) {
    complaint = await connect(command, watcher);
  } else if (setting) {
    complaint = `There is no program at ${setting}.`;
  } else {
    complaint = "The pennon program is not in this folder's .venv, nor on the PATH.";
  }
  void complain();
}

/** Gives what went wrong, if anything did. */
async function connect(command: string, watcher: FileSystemWatcher): Promise<string | undefined> {
  client = new LanguageClient(
    "pennon",
    "Pennon",
    { command, args: ["lsp"] },
    {
      documentSelector: [
        { language: "pennon", scheme: "file" },
        { language: "pennon", scheme: "untitled" },
        { language: "yaml", scheme: "file" },
      ],
      synchronize: { fileEvents: watcher },
    },
  );
  try {
    await client.start();
    return undefined;
  } catch {
    return `${command} did not start as a language server; it may be too old.`;
  }
}

async function complain(): Promise<void> {
  if (!complaint || !workspace.textDocuments.some((it) => it.languageId === "pennon")) {
    return;
  }
  const message = `${complaint} Give its full path in the setting pennon.path.`;
  complaint = undefined;
  if (await window.showWarningMessage(message, "Open the setting")) {
    await commands.executeCommand("workbench.action.openSettings", "pennon.path");
  }
}
