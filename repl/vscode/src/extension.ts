// Starts `pennon lsp`, which does all the work, or says how to point to it.

import { commands, type ExtensionContext, type FileSystemWatcher, window, workspace } from "vscode";
import {
  CloseAction,
  LanguageClient,
  type LanguageClientOptions,
} from "vscode-languageclient/node";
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
    workspace.onDidOpenTextDocument(() => complain()),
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

function start(watcher: FileSystemWatcher): void {
  complaint = undefined;
  const setting = workspace.getConfiguration("pennon").get("path", "").trim();
  const trusted = workspace.isTrusted ? (workspace.workspaceFolders ?? []) : [];
  const command = findPennon({ setting, folders: trusted.map((it) => it.uri.fsPath) });
  if (command) {
    client = clientOf(command, watcher);
    // Not awaited: if the program exits at once, this may never settle.
    client.start().catch(() => undefined);
  } else if (setting) {
    void complain(`There is no program at ${setting}.`);
  } else {
    void complain("The pennon program is not in this folder's .venv, nor on the PATH.");
  }
}

function clientOf(command: string, watcher: FileSystemWatcher): LanguageClient {
  const options: LanguageClientOptions = {
    documentSelector: [
      { language: "pennon", scheme: "file" },
      { language: "pennon", scheme: "untitled" },
      { language: "yaml", scheme: "file" },
    ],
    synchronize: { fileEvents: watcher },
    initializationFailedHandler: () => false,
    errorHandler: {
      error: (...details) => usual.error(...details),
      // A server that has worked is started again. One that never did would only fail again.
      closed: () => {
        if (made.initializeResult) {
          return usual.closed();
        }
        void complain(`${command} did not start as a language server; it may be too old.`);
        return { action: CloseAction.DoNotRestart, handled: true };
      },
    },
  };
  const made = new LanguageClient("pennon", "Pennon", { command, args: ["lsp"] }, options);
  const usual = made.createDefaultErrorHandler();
  return made;
}

async function complain(about = complaint): Promise<void> {
  complaint = about;
  if (!complaint || !workspace.textDocuments.some((it) => it.languageId === "pennon")) {
    return;
  }
  const message = `${complaint} Give the full path of pennon in the setting pennon.path.`;
  complaint = undefined;
  if (await window.showWarningMessage(message, "Open the setting")) {
    await commands.executeCommand("workbench.action.openSettings", "pennon.path");
  }
}
