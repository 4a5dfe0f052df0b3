// What the command in view did, and the list of them all.

import type { ReplayOutline, Step } from "bridge";
import { useEffect, useRef } from "preact/hooks";
import { Blocks } from "../../parts/Blocks";
import { QuietButton } from "../../parts/controls";
import { goToStep, place } from "./replaying";

/** The list shows this many on each side of the one in view, as a battle may have thousands. */
const NEARBY = 150;
const OPENING = { typed: "The opening", number: null, differs: false, refused: false };

export function Moment({ outline, step }: { outline: ReplayOutline; step: Step }) {
  const { typed } = outline.commands[step.number - 1] ?? OPENING;
  return (
    <section class="sheet replay-moment" aria-label="This command">
      <div aria-live="polite">
        <h2>{typed}</h2>
        <Blocks blocks={step.working} />
        {step.number === 0 && outline.commands.length > 0 && (
          <p class="dim">Step on with the buttons, the slider or the arrow keys.</p>
        )}
        {step.was.length > 0 && (
          <div class="replay-was">
            <h3>As it was</h3>
            <Blocks blocks={step.was} />
          </div>
        )}
      </div>
      <details hidden={step.why.length === 0}>
        <summary>Why</summary>
        <Blocks blocks={step.why} />
      </details>
    </section>
  );
}

export function Commands({ outline }: { outline: ReplayOutline }) {
  const list = useRef<HTMLOListElement>(null);
  const at = place.value;
  const first = Math.max(0, at - NEARBY);
  const shown = [OPENING, ...outline.commands].slice(first, at + NEARBY);

  useEffect(() => {
    const box = list.current;
    const current = box?.querySelector<HTMLElement>("[aria-current]");
    if (!box || !current) return;
    if (box.contains(document.activeElement)) current.focus({ preventScroll: true });
    // `scrollIntoView` would move the whole screen as well.
    const [top, bottom] = [current.offsetTop, current.offsetTop + current.offsetHeight];
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, bottom - box.clientHeight));
  }, [at, outline]);

  return (
    <ol ref={list} class="sheet replay-commands" aria-label="Commands">
      {shown.map(({ typed, number, differs, refused }, index) => {
        const step = first + index;
        return (
          <li key={step}>
            <QuietButton
              tabIndex={step === at ? 0 : -1}
              aria-current={step === at ? "step" : undefined}
              onClick={() => goToStep(step)}
            >
              <small>{number}</small> <span>{typed}</span>{" "}
              {differs && <mark>{refused ? "refused" : "differs"}</mark>}
            </QuietButton>
          </li>
        );
      })}
    </ol>
  );
}
