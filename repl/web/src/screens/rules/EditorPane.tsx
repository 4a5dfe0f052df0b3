import type { ComponentChildren } from "preact";
import type { Problem } from "../../engine/problem";
import { ProblemView } from "../../parts/Blocks";
import { Button } from "../../parts/controls";
import { Code } from "./Code";
import type { EditorSession } from "./editorSession";
import { Findings } from "./Findings";

interface Props {
  title: string;
  /** A word on the file's state, beside its title. */
  note: string;
  session: EditorSession;
  actions: ComponentChildren;
  /** It goes above the text. */
  notice?: ComponentChildren;
  /** They go after the findings. */
  children?: ComponentChildren;
}

const BackLink = () => (
  <a class="button quiet" href="#rules" aria-label="All rules" title="All rules">
    ←
  </a>
);

/** The layout of an open file: its text, and beside that what is found in it. */
export function EditorPane({ title, note, session, actions, notice, children }: Props) {
  return (
    <div class="rules-bench">
      <section class="sheet rules-page">
        <header>
          <div class="rules-title">
            <BackLink />
            <h1>{title}</h1>
            <span class="dim">{note}</span>
          </div>
          <div class="row">{actions}</div>
        </header>
        {notice}
        <Code key={session} session={session} />
      </section>
      <div class="stack rules-side">
        <Findings session={session} />
        {children}
      </div>
    </div>
  );
}

/** In place of a file that is on its way. */
export function OpeningPane({ title, problem }: { title: string; problem: Problem | null }) {
  return (
    <EmptyPane title={title}>
      {problem ? <ProblemView problem={problem} /> : <p>Opening…</p>}
    </EmptyPane>
  );
}

/** For when there is no file to show, or none yet. */
export function EmptyPane({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="sheet rules-empty">
      <div class="rules-title">
        <BackLink />
        <h1>{title}</h1>
      </div>
      {children}
    </section>
  );
}

export function Notice(props: { text: string; action: string; onClick: () => void }) {
  return (
    <div class="rules-notice" role="status">
      <p>{props.text}</p>
      <Button onClick={props.onClick}>{props.action}</Button>
    </div>
  );
}
