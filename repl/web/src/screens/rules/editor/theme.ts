// The editor's look. The page's variables reach into its shadow root, though its classes do not.

import { EditorView } from "@codemirror/view";

// CodeMirror's own marks are `data:` pictures, which the content security policy forbids.
const underlined = (colour: string) => ({
  backgroundImage: "none",
  textDecoration: `underline wavy ${colour}`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

export const theme = EditorView.theme({
  "&": { height: "100%", color: "var(--ink)", background: "var(--white)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.5", overflow: "auto" },
  ".cm-gutters": { border: "none", color: "var(--faded)", background: "var(--parchment-dark)" },
  ".cm-activeLine": { background: "transparent" },
  "&.cm-focused .cm-activeLine": { background: "#e2bb6322" },
  // A line that wraps goes on to the right of its own indent, and so does not pass for a new one.
  ".cm-line": { paddingLeft: "calc(6ch + 6px)", textIndent: "-6ch" },

  ".comment": { color: "var(--faded)", fontStyle: "italic" },
  ".keyword": { color: "var(--red)" },
  ".text": { color: "var(--green)" },
  ".number, .word, .condition": { color: "var(--amber)" },
  ".kind, .record, .word_set, .clock": { color: "var(--side-3)" },
  ".define, .table, .action, .step, .constraint, .trigger, .built_in": { color: "var(--side-1)" },
  ".field, .column": { color: "var(--side-4)" },
  ".declares": { fontWeight: "700" },

  ".cm-lintRange.cm-lintRange-error": underlined("#d11"),
  ".cm-lintRange.cm-lintRange-warning": underlined("#b87400"),
  ".cm-tooltip": {
    maxWidth: "min(34rem, 92vw)",
    border: "1px solid var(--edge)",
    borderRadius: "4px",
    background: "var(--parchment)",
    boxShadow: "0 2px 8px #0005",
  },
  ".explanation, .cm-tooltip.cm-completionInfo, .cm-diagnostic": {
    padding: "0.3rem 0.5rem",
    font: '0.9rem / 1.25 "Alegreya Sans", sans-serif',
    whiteSpace: "pre-wrap",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    maxWidth: "min(30rem, 90vw)",
    maxHeight: "12rem",
    fontFamily: "var(--mono)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "var(--offer-padding) 0.5rem" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    color: "var(--white)",
    background: "var(--green)",
  },
  ".cm-completionDetail": { marginLeft: "1.5ch", fontSize: "0.85em", fontStyle: "normal" },
});
