// What every study shows: its progress, what stopped it, or its result with the caveats.

import type { OddsResponse } from "bridge";
import type { ComponentChildren, ComponentType } from "preact";
import { useRef } from "preact/hooks";
import { Blocks, ProblemView, Sentence } from "../../parts/Blocks";
import { Button, Form } from "../../parts/controls";
import { files } from "../../store/files";
import type { StudyTask } from "./studying";
import "./charts.css";

export const counted = (count: number): string => count.toLocaleString("en");

function progressOf<T>(task: StudyTask<T>): { text: string; share?: number } {
  const { engine, fought, battles } = task.progress.value;
  const loaded = engine?.loaded.value;
  if (loaded === undefined) return { text: "Waiting for the work before it…" };
  if (loaded < 1) return { text: "Getting the dice out…", share: loaded };
  if (!fought) return { text: "Working…" };
  if (!battles) return { text: `${counted(fought)} battles so far` };
  return { text: `${counted(fought)} of ${counted(battles)} battles`, share: fought / battles };
}

export function Progress<T>({ task }: { task: StudyTask<T> }) {
  if (!task.busy.value) return null;
  const { text, share } = progressOf(task);
  return (
    <div class="study-progress">
      <label>
        {text}
        <progress key={share === undefined} value={share} />
      </label>
      <Button onClick={task.stop}>Cancel</Button>
    </div>
  );
}

/** Odds have no heading of their own. */
type Chart = Pick<OddsResponse, "notes" | "warnings"> &
  ({ heading: string; detail?: string } | { exact: boolean });

const heading = (it: Chart) =>
  "heading" in it ? it.heading + (it.detail ?? "") : it.exact ? "Exact odds" : "Sampled odds";

function Notes({ of, warning }: { of: Chart; warning: boolean }) {
  const notes = of.notes.filter((it) => (it.role === "warning") === warning);
  if (!notes.length) return null;
  return (
    <ul class={warning ? "study-caveats" : "study-small-print"}>
      {notes.map((it) => (
        <li>
          <Sentence text={it.text} />
        </li>
      ))}
    </ul>
  );
}

interface Props<T> {
  task: StudyTask<T>;
  View: ComponentType<{ result: T }>;
  /** For when there is nothing else to show. */
  invitation?: string;
}

export function Outcome<T extends Chart>({ task, View, invitation }: Props<T>) {
  const result: T | null = task.result.value;
  const busy = task.busy.value;
  const news = task.wasCancelled.value ? "Cancelled." : result && !busy && heading(result);
  const { words, files: filesThen } = task.origin;
  return (
    <div class="study-outcome">
      <Progress task={task} />
      <p role="status" class={task.wasCancelled.value ? "dim" : "visually-hidden"}>
        {news}
      </p>
      <ProblemView problem={task.problem.value} />
      {!result && !busy && !task.problem.value && invitation && (
        <p class="study-invitation">{invitation}</p>
      )}
      {result && (
        <section class="study-result" aria-label="Result" aria-busy={busy}>
          <header>
            <h2>{heading(result)}</h2>
            {words && <p class="dim">{words}</p>}
          </header>
          {!busy && filesThen !== files.value && (
            <p class="study-caveats">Your files have changed since this was worked out.</p>
          )}
          <Blocks blocks={result.warnings ?? []} />
          <Notes of={result} warning />
          <View result={result} />
          <Notes of={result} warning={false} />
        </section>
      )}
    </div>
  );
}

interface PaneProps<T> extends Props<T> {
  title: string;
  onSubmit: () => void;
  children: ComponentChildren;
}

/** A question, with its answer beside it; or on a phone below it, and brought into view. */
export function StudyPane<T extends Chart>({ title, onSubmit, children, ...rest }: PaneProps<T>) {
  const answer = useRef<HTMLDivElement>(null);
  const submit = () => {
    onSubmit();
    answer.current?.scrollIntoView({ block: "nearest" });
  };
  const forgetProblem = () => {
    rest.task.problem.value = null;
  };
  return (
    <div class="study-bench">
      <Form class="sheet stack" onSubmit={submit} onInput={forgetProblem}>
        <h1>{title}</h1>
        {children}
      </Form>
      <div class="sheet study-answer" ref={answer}>
        <Outcome {...rest} />
      </div>
    </div>
  );
}
