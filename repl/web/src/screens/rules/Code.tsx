import { signal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { ProblemView } from "../../parts/Blocks";
import { Dialog } from "../../parts/Dialog";
import { Desk } from "./desk";
import type { Command } from "./editor/editor";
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

function Tools({ desk }: { desk: Desk }) {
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
          onClick={() => desk.editor.value?.obey(command)}
        >
          {sign}
        </button>
      ))}
      {isRuleFile(desk.language.name) && (
        <button type="button" class="quiet" title="Shift+Alt+F" onClick={desk.format}>
          Format
        </button>
      )}
    </div>
  );
}

/** What hovering would show, for the word at the cursor: a finger and a keyboard cannot hover. */
function AtCursor({ desk }: { desk: Desk }) {
  const found = desk.explanation.value;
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
        <button type="button" title="F12" onClick={desk.define}>
          Definition
        </button>
      )}
    </section>
  );
}

function Elsewhere({ from, found }: { from: Desk; found: Definition }) {
  const desk = useMemo(
    () => new Desk(new Language(found.name, from.language.beside), signal(found.text)),
    [from, found],
  );
  const editor = desk.editor.value;
  useEffect(() => editor?.select(found), [editor, found]);
  const close = () => {
    from.elsewhere.value = null;
  };
  return (
    <div class="rules-elsewhere">
      <Dialog title={found.name.split("/").pop() ?? ""} onClose={close}>
        <Code desk={desk} />
      </Dialog>
    </div>
  );
}

export function Code({ desk }: { desk: Desk }) {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => (host.current ? desk.mount(host.current) : undefined), [desk]);
  const elsewhere = desk.elsewhere.value;
  return (
    <div class="rules-code">
      {desk.editable && <Tools desk={desk} />}
      <ProblemView problem={desk.problem.value} />
      <div class="rules-editor" ref={host} />
      {isRuleFile(desk.language.name) && <AtCursor desk={desk} />}
      {elsewhere && <Elsewhere from={desk} found={elsewhere} />}
    </div>
  );
}
