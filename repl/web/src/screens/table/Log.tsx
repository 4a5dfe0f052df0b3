// Every command with its working, the latest at the bottom.

import { effect, signal, untracked } from "@preact/signals";
import type { BattleStatus, Block, LogEntry } from "bridge";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Problem } from "../../engine/problem";
import { Blocks } from "../../parts/Blocks";
import { Button, Dialog, QuietButton } from "../../parts/controls";
import { SeeManual } from "../../parts/manual";
import { battleName, log } from "../../store/battle";
import { counted } from "../study/Outcome";
import { StudyTask } from "../study/studying";
import { topicOf } from "../study/subject";
import { isBusy } from "./asking";
import { close, open, Why } from "./dialogs";

/** A typed `odds`, `simulate` or `advise` is begun once, and goes on behind the other screens. */
const studies = new WeakMap<LogEntry, StudyTask<Block[]>>();

function begun(line: string): StudyTask<Block[]> {
  const task = new StudyTask<Block[]>();
  const topic = untracked(() => topicOf("battle"));
  task.start("study.answer", topic, { line }, null);
  return task;
}

function Studied({ entry }: { entry: LogEntry }) {
  const task = studies.get(entry) ?? begun(entry.typed);
  studies.set(entry, task);
  const problem = task.wasCancelled.value ? Problem.saying("Cancelled.") : task.problem.value;
  if (!task.busy.value) return <Blocks blocks={problem?.blocks ?? task.result.value ?? []} />;
  const { fought } = task.progress.value;
  return (
    <div class="row" aria-live="off">
      <span class="dim">{fought ? `${counted(fought)} battles so far…` : "Working…"}</span>
      <Button onClick={task.cancel}>Cancel</Button>
    </div>
  );
}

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
  isLast: boolean;
}

function Told({ entry, number, fate, canExplain, isRecent, isLast }: Props) {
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
              <QuietButton
                aria-label={`Why ${number}`}
                tabIndex={isRecent ? 0 : -1}
                onClick={explain}
              >
                Why?
              </QuietButton>
            )}
          </header>
        )}
        {entry.study ? <Studied entry={entry} /> : <Blocks blocks={entry.blocks} />}
        {!entry.ok && isLast && <SeeManual />}
      </article>
    ),
    [entry, number, fate, canExplain, isRecent, isLast],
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
    return (
      <Told
        key={entry}
        {...{ entry, number, fate, isRecent }}
        isLast={entry === last}
        canExplain={!now.hidden}
      />
    );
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
