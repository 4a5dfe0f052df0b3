import { signal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { ProblemView } from "../../parts/Blocks";
import { Dialog } from "../../parts/Dialog";
import type { Command } from "./editor/editor";
import { EditorSession } from "./editorSession";
import { type Definition, isRuleFile, Language } from "./language";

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
        <button
          key={command}
          type="button"
          class="quiet"
          aria-label={label}
          title={label}
          onMouseDown={keepFocus}
          onClick={() => session.editor.value?.execute(command)}
        >
          {sign}
        </button>
      ))}
      {isRuleFile(session.language.name) && (
        <button type="button" class="quiet" title="Shift+Alt+F" onClick={session.format}>
          Format
        </button>
      )}
    </div>
  );
}

/** What hovering would show, for the word at the cursor: a finger and a keyboard cannot hover. */
function AtCursor({ session }: { session: EditorSession }) {
  const found = session.explanation.value;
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
        <button type="button" title="F12" onClick={session.define}>
          Definition
        </button>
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

export function Code({ session }: { session: EditorSession }) {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => (host.current ? session.mount(host.current) : undefined), [session]);
  const elsewhere = session.elsewhere.value;
  return (
    <div class="rules-code">
      {session.editable && <Tools session={session} />}
      <ProblemView problem={session.problem.value} />
      <div class="rules-editor" ref={host} />
      {isRuleFile(session.language.name) && <AtCursor session={session} />}
      {elsewhere && <Elsewhere from={session} found={elsewhere} />}
    </div>
  );
}
