// Every command with its working, the latest at the bottom.

import { effect, signal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Blocks } from "../../parts/Blocks";
import { Dialog } from "../../parts/Dialog";
import { battleName, log } from "../../store/battle";
import type { BattleStatus, LogEntry } from "../../store/standing";
import { isBusy } from "./asking";
import { close, open } from "./dialogs";
import { Studied } from "./Studied";
import { Why } from "./Why";

/** Older commands are explained from the keyboard by typing `why N`. */
const MOST_TAB_STOPS = 3;

/** On a phone, whether it has the field's room too. */
export const logIsOpen = signal(false);

effect(() => {
  battleName.value;
  logIsOpen.value = false;
});

interface Props {
  entry: LogEntry;
  number: number | undefined;
  fate: string;
  canExplain: boolean;
  isRecent: boolean;
}

function Told({ entry, number, fate, canExplain, isRecent }: Props) {
  const explain = () =>
    isBusy() ||
    open(
      <Dialog title={`Why: ${entry.typed}`} onClose={close}>
        <Why about={[String(number)]} />
      </Dialog>,
    );
  return useMemo(
    () => (
      <article class={entry.ok ? fate && "table-past" : "table-failed"}>
        {entry.typed && (
          <header>
            <span class="dim">{number ?? fate}</span> <code>{entry.typed}</code>
            {number && canExplain && (
              <button
                type="button"
                class="quiet"
                aria-label={`Why ${number}`}
                tabIndex={isRecent ? 0 : -1}
                onClick={explain}
              >
                Why?
              </button>
            )}
          </header>
        )}
        {entry.study ? <Studied entry={entry} /> : <Blocks blocks={entry.blocks} />}
      </article>
    ),
    [entry, number, fate, canExplain, isRecent],
  );
}

export function Log({ now }: { now: BattleStatus }) {
  const [entries, undone] = [log.value, new Set(now.undone)];
  const scroller = useRef<HTMLDivElement>(null);
  const last = entries.at(-1);
  useLayoutEffect(() => {
    const [box, article] = [
      scroller.current,
      scroller.current?.querySelector("article:last-child"),
    ];
    if (!box || !article) return;
    // It scrolls from the bottom. A story matters most at its end, and an answer at its start.
    box.scrollTop = last?.step === null ? Math.min(0, box.clientHeight - article.clientHeight) : 0;
  }, [last, logIsOpen.value]);

  function told(entry: LogEntry, at: number) {
    const { step } = entry;
    const number = step === null ? undefined : now.numbers[step];
    const fate = step === null || number ? "" : undone.has(step) ? "undone" : "amended";
    const isRecent = at >= entries.length - MOST_TAB_STOPS;
    return <Told key={entry} {...{ entry, number, fate, isRecent }} canExplain={!now.hidden} />;
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it must scroll by keyboard
    <div ref={scroller} class="table-log" role="log" aria-label="Log" tabIndex={0}>
      <div>
        {now.played === 0 && (
          <p class="dim">
            Choose a piece to give it an order. A green dot marks each that can still act.
          </p>
        )}
        {entries.map(told)}
      </div>
    </div>
  );
}
