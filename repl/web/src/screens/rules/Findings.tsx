import type { EditorDiagnostic, TriedExample } from "bridge";
import { ProblemView, Sentence } from "../../parts/Blocks";
import { Button, QuietButton } from "../../parts/controls";
import { SeeManual } from "../../parts/manual";
import { plural } from "../../parts/stored";
import type { EditorSession } from "./editorSession";
import { isRuleFile } from "./language";

const MOST_PROBLEMS_SHOWN = 30;
const MARKS = { passed: "✓", failed: "✗", changed: "≠" };

/** `text` is what the diagnostic was found in. */
function DiagnosticView({
  session,
  diagnostic,
  text,
}: {
  session: EditorSession;
  diagnostic: EditorDiagnostic;
  text: string;
}) {
  const editor = session.editor.value;
  const fix = () =>
    editor?.change(text, [{ from: diagnostic.from, to: diagnostic.to, insert: diagnostic.fix }]);
  return (
    <div class={diagnostic.warning ? "rules-flaw warning" : "rules-flaw"}>
      <QuietButton onClick={() => editor?.select(diagnostic)}>
        <span>
          <strong>
            {diagnostic.warning && "Warning, "}
            {diagnostic.warning ? "line" : "Line"} {diagnostic.line}:
          </strong>{" "}
          <Sentence text={diagnostic.message} />
        </span>
      </QuietButton>
      {diagnostic.fix && session.editable && (
        <Button disabled={text !== session.text.value} onClick={fix}>
          Change to <code>{diagnostic.fix}</code>
        </Button>
      )}
    </div>
  );
}

function tally(problems: EditorDiagnostic[]): string {
  const warnings = problems.filter((it) => it.warning).length;
  const errors = problems.length - warnings;
  const both = [errors && plural(errors, "error"), warnings && plural(warnings, "warning")];
  return both.filter(Boolean).join(", ") || "No mistakes";
}

function Mistakes({ session }: { session: EditorSession }) {
  const [{ result: review, problem }, trial] = [session.review, session.trial];
  const text = review.value?.text ?? "";
  const opening = !isRuleFile(session.language.name) && trial.value?.text === text;
  const problems = [
    ...(review.value?.problems ?? []),
    ...(opening ? (trial.value?.problems ?? []) : []),
  ];
  const tone = problems.some((it) => !it.warning) ? "red" : problems.length ? "yellow" : "green";
  return (
    <section aria-label="Mistakes">
      <h2 class={review.value ? tone : "dim"} aria-live="polite">
        {review.value ? tally(problems) : "Checking…"}
      </h2>
      <ProblemView problem={problem.value ?? session.running.problem.value} />
      {problems.slice(0, MOST_PROBLEMS_SHOWN).map((it) => (
        <DiagnosticView session={session} diagnostic={it} text={text} />
      ))}
    </section>
  );
}

function ExampleList({
  session,
  examples,
  text,
}: {
  session: EditorSession;
  examples: TriedExample[];
  text: string;
}) {
  return (
    <ul class="rules-examples">
      {examples.map(({ title, verdict, own, problems }) => (
        <li class={verdict}>
          <span role="img" aria-label={verdict}>
            {MARKS[verdict]}
          </span>
          <div>
            {title}
            {problems.map((it) =>
              own ? (
                <DiagnosticView session={session} diagnostic={it} text={text} />
              ) : (
                <small>
                  <Sentence text={it.message} />
                </small>
              ),
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

/** A house rule is meant to change its game, so an example that it changes has not failed. */
function Inherited({ session, examples }: { session: EditorSession; examples: TriedExample[] }) {
  const differing = examples.filter((it) => it.verdict !== "passed");
  const whose = `the ${plural(examples.length, "example")} that it inherits`;
  if (!differing.length) return <p class="dim">It changes none of {whose}.</p>;
  return (
    <details>
      <summary>
        It changes {differing.length} of {whose}.
      </summary>
      <ExampleList session={session} examples={differing} text="" />
    </details>
  );
}

function Examples({ session }: { session: EditorSession }) {
  if (!session.review.result.value) return null;
  if (!session.sound) return <p class="dim">Its examples will run when it has no errors.</p>;
  const { text = null, examples = [], finished = false } = session.trial.value ?? {};
  const own = examples.filter((it) => it.own);
  const inherited = examples.filter((it) => !it.own);
  const passed = own.filter((it) => it.verdict === "passed").length;
  const settled = text === session.text.value && (finished || inherited.length > 0);
  const result = own.length
    ? `${passed} of ${plural(own.length, "example")} passed`
    : "No examples";
  const tone = !settled || !own.length ? "dim" : passed < own.length ? "red" : "green";
  return (
    <section aria-label="Examples" aria-busy={!settled}>
      <h2 class={tone} aria-live="polite">
        {settled ? result : "Running examples…"}
      </h2>
      <ExampleList session={session} examples={own} text={text ?? ""} />
      {finished && inherited.length > 0 && <Inherited session={session} examples={inherited} />}
    </section>
  );
}

export function Findings({ session }: { session: EditorSession }) {
  return (
    <div class="sheet rules-findings">
      <Mistakes session={session} />
      {session.review.result.value && !session.sound && <SeeManual />}
      {isRuleFile(session.language.name) && <Examples session={session} />}
    </div>
  );
}
