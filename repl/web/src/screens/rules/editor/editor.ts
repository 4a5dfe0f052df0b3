// CodeMirror, which is loaded only when a file is opened. Nothing outside this folder imports it.

import { startCompletion } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyField,
  historyKeymap,
  indentLess,
  indentMore,
  redo,
  undo,
} from "@codemirror/commands";
import { indentService, indentUnit } from "@codemirror/language";
import { nextDiagnostic, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { EditorColour, EditorDiagnostic, TextChange } from "bridge";
import { isRuleFile, type Language } from "../language";
import { assistance, diagnosticOf, recolour } from "./assistance";
import { theme } from "./theme";

const COMMANDS = { undo, redo, indentMore, indentLess, startCompletion };
export type Command = keyof typeof COMMANDS;

export interface Listeners {
  onEdit: (text: string) => void;
  onCursor: (at: number) => void;
  onFormat: () => void;
  onDefine: () => void;
}

/** A new line is indented as the last was, and further after a colon. */
const indenting = indentService.of((context, at) => {
  const { text, from } = context.lineAt(at, -1);
  return context.lineIndent(from, -1) + (/^[^#]*:\s*$/.test(text) ? context.unit : 0);
});

/** Tab is left to the browser, so that it moves on to the next control. */
function keys({ onFormat, onDefine }: Listeners): Extension {
  const calling = (listener: () => void) => () => {
    listener();
    return true;
  };
  return keymap.of([
    { key: "Shift-Alt-f", run: calling(onFormat) },
    { key: "F12", run: calling(onDefine) },
    { key: "F8", run: nextDiagnostic },
    ...defaultKeymap,
    ...historyKeymap,
  ]);
}

const telling = ({ onEdit, onCursor }: Listeners): Extension =>
  EditorView.updateListener.of(({ state, docChanged, selectionSet, transactions }) => {
    const fromOutside = transactions.some((it) => it.annotation(Transaction.remote));
    if (docChanged && !fromOutside) onEdit(state.doc.toString());
    if (docChanged || selectionSet) onCursor(state.selection.main.head);
  });

/** Left to itself, Chrome keeps the colours of what is typed over as styles that the CSP forbids. */
const typingOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    if (inputType !== "insertText" || !data || state.selection.main.empty) return false;
    if (!state.readOnly) {
      view.dispatch(state.replaceSelection(data), {
        userEvent: "input.type",
        scrollIntoView: true,
      });
    }
    return true;
  },
});

const locked: Extension = [
  EditorState.readOnly.of(true),
  EditorView.contentAttributes.of({ inputmode: "none" }),
];

const KEPT_FIELDS = { history: historyField };
/** For each of the user's files, its text, cursor and undo history as its editor was left. */
const leftStates = new Map<string, { doc: string }>();

export class Editor {
  private readonly view: EditorView;
  private readonly lock = new Compartment();
  private readonly name: string;

  /** It begins read-only. In a shadow root its styles need no `<style>`, which the CSP forbids. */
  constructor(host: HTMLElement, language: Language, text: string, listeners: Listeners) {
    const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
    const label = `Text of ${language.name.split("/").pop()}`;
    const extensions = [
      [theme, lineNumbers(), highlightActiveLine(), highlightSpecialChars()],
      [EditorView.lineWrapping, history(), indenting, keys(listeners), telling(listeners)],
      indentUnit.of(isRuleFile(language.name) ? "    " : "  "),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      [assistance(language), typingOver],
      this.lock.of(locked),
    ];
    const left = leftStates.get(language.name);
    const state =
      left?.doc === text
        ? EditorState.fromJSON(left, { extensions }, KEPT_FIELDS)
        : EditorState.create({ doc: text, extensions });
    const cursor = state.selection.main.head;
    const scrollTo = cursor ? EditorView.scrollIntoView(cursor, { y: "center" }) : undefined;
    this.name = language.name;
    this.view = new EditorView({ root, parent: root, state, scrollTo });
  }

  private shows(text: string): boolean {
    return this.view.state.doc.toString() === text;
  }

  /** For a change that was made elsewhere. */
  follow(text: string): void {
    if (this.shows(text)) return;
    this.view.dispatch({
      changes: { from: 0, to: this.view.state.doc.length, insert: text },
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  }

  allowEdits(allowed: boolean): void {
    this.view.dispatch({ effects: this.lock.reconfigure(allowed ? [] : locked) });
  }

  // Places are good only for the text that the engine was given, so these need that too.

  mark(text: string, colours: EditorColour[], problems: EditorDiagnostic[]): void {
    if (!this.shows(text)) return;
    const { state } = this.view;
    const diagnostics = problems.map((it) => diagnosticOf(it, !state.readOnly));
    this.view.dispatch(setDiagnostics(state, diagnostics), { effects: recolour.of(colours) });
  }

  change(text: string, changes: TextChange[]): void {
    if (this.shows(text) && !this.view.state.readOnly) this.view.dispatch({ changes });
    this.view.focus();
  }

  select({ from, to }: { from: number; to: number }): void {
    const within = (at: number) => Math.min(at, this.view.state.doc.length);
    this.view.focus();
    this.view.dispatch({
      selection: { anchor: within(to), head: within(from) },
      effects: EditorView.scrollIntoView(within(from), { y: "center" }),
    });
  }

  execute(command: Command): void {
    this.view.focus();
    COMMANDS[command](this.view);
  }

  destroy(): void {
    const { state } = this.view;
    if (!state.readOnly) leftStates.set(this.name, state.toJSON(KEPT_FIELDS));
    this.view.destroy();
  }
}
