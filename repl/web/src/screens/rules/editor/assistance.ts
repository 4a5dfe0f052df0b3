// Colours, marks, completion and hover: the engine's answers, in CodeMirror's terms.
// What a file's author wrote is only ever put in as text.

import { autocompletion, type CompletionSource } from "@codemirror/autocomplete";
import type { Diagnostic } from "@codemirror/lint";
import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, hoverTooltip } from "@codemirror/view";
import type { EditorColour, EditorDiagnostic } from "bridge";
import type { Language } from "../language";

export const recolour = StateEffect.define<EditorColour[]>();

const markOf = ({ from, to, sort, declares }: EditorColour) =>
  Decoration.mark({ class: declares ? `${sort} declares` : sort }).range(from, to);

/** Until the engine has seen an edit, the old colours move with the text. */
const colours = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { changes, effects }) {
    const fresh = effects.find((it) => it.is(recolour));
    return fresh ? Decoration.set(fresh.value.map(markOf), true) : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export function diagnosticOf(diagnostic: EditorDiagnostic, fixable: boolean): Diagnostic {
  const apply = (view: EditorView, from: number, to: number) =>
    view.dispatch({ changes: { from, to, insert: diagnostic.fix } });
  return {
    from: diagnostic.from,
    to: diagnostic.to,
    message: diagnostic.message,
    severity: diagnostic.warning ? "warning" : "error",
    actions: fixable && diagnostic.fix ? [{ name: `Change to ${diagnostic.fix}`, apply }] : [],
  };
}

function offersFrom(language: Language): CompletionSource {
  return async ({ state, pos, explicit }) => {
    if (state.readOnly) return null;
    const found = await language.complete(state.doc.toString(), pos, explicit);
    if (!found) return null;
    const options = found.offers.map(({ label, detail, description, text }, rank) => ({
      label,
      detail,
      info: description || undefined,
      apply: text || label,
      sortText: String(rank).padStart(5, "0"),
    }));
    // Once a word is whole its offers close, so that Enter begins a new line.
    const isWhole = (word: string) => options.some((it) => it.apply === word);
    if (!explicit && isWhole(state.sliceDoc(found.from, pos))) return null;
    const validFor = (word: string) => /^[\p{L}\p{N}_]*$/u.test(word) && !isWhole(word);
    return { from: found.from, options, validFor };
  };
}

function hoverFrom(language: Language): Extension {
  return hoverTooltip(async (view, at) => {
    const found = await language.explain(view.state.doc.toString(), at);
    if (!found) return null;
    const dom = document.createElement("div");
    dom.className = "explanation";
    dom.textContent = found.text;
    return { pos: found.from, end: found.to, above: true, create: () => ({ dom }) };
  });
}

export const assistance = (language: Language): Extension => [
  colours,
  autocompletion({ override: [offersFrom(language)], icons: false }),
  hoverFrom(language),
];
