// What every study shows: its progress, what stopped it, or its result with the caveats.

import type { ComponentChildren } from "preact";
import { Blocks, ProblemView, Sentence } from "../../parts/Blocks";
import { files } from "../../store/files";
import type { Job } from "./job";
import type { Annotated } from "./results";
import "./charts.css";

export const counted = (count: number): string => count.toLocaleString("en");

function progressOf<T>(job: Job<T>): { text: string; share?: number } {
  const [fought, battles] = [job.fought.value, job.battles.value];
  const loaded = job.engine.value?.loaded.value;
  if (loaded === undefined) return { text: "Waiting for the work before it…" };
  if (loaded < 1) return { text: "Getting the dice out…", share: loaded };
  if (!fought) return { text: "Working…" };
  if (!battles) return { text: `${counted(fought)} battles so far` };
  return { text: `${counted(fought)} of ${counted(battles)} battles`, share: fought / battles };
}

export function Progress<T>({ job }: { job: Job<T> }) {
  if (!job.busy.value) return null;
  const { text, share } = progressOf(job);
  return (
    <div class="study-progress">
      <label>
        {text}
        <progress key={share === undefined} value={share} />
      </label>
      <button type="button" onClick={() => job.cancel()}>
        Cancel
      </button>
    </div>
  );
}

function Notes({ of, warning }: { of: Annotated; warning: boolean }) {
  const notes = of.notes.filter((it) => it.warns === warning);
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
  job: Job<T>;
  heading: (result: T) => string;
  children: (result: T) => ComponentChildren;
  /** For when there is nothing else to show. */
  invitation?: ComponentChildren;
}

export function Outcome<T extends Annotated>({ job, heading, children, invitation }: Props<T>) {
  const [result, busy] = [job.result.value, job.busy.value];
  const news = job.wasCancelled.value ? "Cancelled." : result && !busy && heading(result.value);
  return (
    <div class="study-outcome">
      <Progress job={job} />
      <p role="status" class={job.wasCancelled.value ? "dim" : "visually-hidden"}>
        {news}
      </p>
      <ProblemView problem={job.problem.value} />
      {!result && !busy && !job.problem.value && invitation}
      {result && (
        <section class="study-result" aria-label="Result" aria-busy={busy}>
          <header>
            <h2>{heading(result.value)}</h2>
            {result.about && <p class="dim">{result.about}</p>}
          </header>
          {!busy && result.files !== files.value && (
            <p class="study-caveats">Your files have changed since this was worked out.</p>
          )}
          <Blocks blocks={result.value.warnings} />
          <Notes of={result.value} warning />
          {children(result.value)}
          <Notes of={result.value} warning={false} />
        </section>
      )}
    </div>
  );
}
