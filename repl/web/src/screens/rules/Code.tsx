import { signal } from "@preact/signals";
import type { Definition } from "bridge";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useQuery } from "../../engine/task";
import { ProblemView } from "../../parts/Blocks";
import { Button, Dialog, QuietButton } from "../../parts/controls";
import type { Command } from "./editor/editor";
import { EditorSession, useChecks } from "./editorSession";
import { isRuleFile, Language } from "./language";

const PAUSE_BEFORE_EXPLAINING = 300;

const TOOLS: [command: Command, label: string, sign: string][] = [
  ["undo", "Undo", "↶"],
  ["redo", "Redo", "↷"],
  ["indentLess", "Indent less (Ctrl+[)", "⇤"],
  ["indentMore", "Indent more (Ctrl+])", "⇥"],
  ["startCompletion", "Suggest (Ctrl+Space)", "Suggest"],
];

// On a touch screen, the keyboard would close if a button took the focus.
const keepFocus = (event: Event) => event.preventDefault();

function Tools({ session }: { session: EditorSession }) {
  return (
    <div class="rules-tools">
      {TOOLS.map(([command, label, sign]) => (
        <QuietButton
          key={command}
          aria-label={label}
          title={label}
          data-repeats
          onMouseDown={keepFocus}
          onClick={() => session.editor.value?.execute(command)}
        >
          {sign}
        </QuietButton>
      ))}
      {isRuleFile(session.language.name) && (
        <QuietButton title="Shift+Alt+F" onClick={session.onFormat}>
          Format
        </QuietButton>
      )}
    </div>
  );
}

/** What hovering would show, for the word at the cursor: a finger and a keyboard cannot hover. */
function AtCursor({ session }: { session: EditorSession }) {
  const [at, text] = [session.cursor.value, session.text.value];
  // It waits for the review, so that it never delays one. If the engine has failed, that says so.
  const hold = session.review.result.value?.text !== text;
  const explain = at === null ? null : () => session.language.explain(text, at);
  const found = useQuery(explain, [at, text], { hold, pause: PAUSE_BEFORE_EXPLAINING }).result
    .value;
  const [heading, ...rest] = found?.text.split("\n\n") ?? [];
  return (
    <section class="rules-explanation" aria-label="At the cursor">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
      <p tabIndex={0} aria-live="polite">
        {found ? (
          <>
            <code>{heading}</code> {rest.join("\n")}
          </>
        ) : (
          <span class="dim">Put the cursor on a name, or on dice, to learn about it.</span>
        )}
      </p>
      {found?.defined && (
        <Button title="F12" onClick={session.onDefine}>
          Definition
        </Button>
      )}
    </section>
  );
}

function Elsewhere({ from, found }: { from: EditorSession; found: Definition }) {
  const session = useMemo(
    () => new EditorSession(new Language(found.name, from.language.beside), signal(found.text)),
    [from, found],
  );
  const editor = session.editor.value;
  useEffect(() => editor?.select(found), [editor, found]);
  const close = () => {
    from.elsewhere.value = null;
  };
  return (
    <div class="rules-elsewhere">
      <Dialog title={found.name.split("/").pop() ?? ""} onClose={close}>
        <Code session={session} />
      </Dialog>
    </div>
  );
}

/** Puts the editor in its host once it has loaded, and keeps it up with the session. */
function useEditor(session: EditorSession) {
  const host = useRef<HTMLDivElement>(null);
  const { result: loaded, problem } = useQuery(() => import("./editor/editor"), []);
  const { language, text, editable } = session;
  const [editor, review, trial] = [
    session.editor.value,
    session.review.result.value,
    session.trial.value,
  ];
  useLayoutEffect(() => {
    if (!loaded.value || !host.current) return;
    const made = new loaded.value.Editor(host.current, language, text.peek(), session);
    session.editor.value = made;
    return () => made.destroy();
  }, [session, loaded.value]);
  useLayoutEffect(() => editor?.allowEdits(editable), [editor, editable]);
  useLayoutEffect(() => editor?.follow(text.peek()), [editor, text.value]);
  useLayoutEffect(() => {
    const failures = trial?.text === review?.text ? (trial?.problems ?? []) : [];
    if (review) editor?.mark(review.text, review.colours, [...review.problems, ...failures]);
  }, [editor, review, trial]);
  return { host, problem };
}

export function Code({ session }: { session: EditorSession }) {
  useChecks(session);
  const { host, problem } = useEditor(session);
  const elsewhere = session.elsewhere.value;
  return (
    <div class="rules-code">
      {session.editable && <Tools session={session} />}
      <ProblemView problem={problem.value ?? session.action.problem.value} />
      <div class="rules-editor" ref={host} />
      {isRuleFile(session.language.name) && <AtCursor session={session} />}
      {elsewhere && <Elsewhere from={session} found={elsewhere} />}
    </div>
  );
}
