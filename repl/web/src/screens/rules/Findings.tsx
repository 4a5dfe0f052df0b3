import { ProblemView } from "../../parts/Blocks";
import type { EditorSession } from "./editorSession";
import { type Diagnostic, type Example, isRuleFile } from "./language";

const MOST_PROBLEMS_SHOWN = 30;
const MARKS = { passed: "✓", failed: "✗", changed: "≠" };

const counted = (count: number, what: string) => `${count} ${what}${count === 1 ? "" : "s"}`;

/** The engine's messages put `code` between backticks. */
function Message({ text }: { text: string }) {
  return <>{text.split(/`([^`\n]*)`/).map((it, at) => (at % 2 ? <code>{it}</code> : it))}</>;
}

/** `text` is what the diagnostic was found in. */
function DiagnosticView({
  session,
  diagnostic,
  text,
}: {
  session: EditorSession;
  diagnostic: Diagnostic;
  text: string;
}) {
  const editor = session.editor.value;
  const fix = () =>
    editor?.change(text, [{ from: diagnostic.from, to: diagnostic.to, insert: diagnostic.fix }]);
  return (
    <div class={diagnostic.warning ? "rules-flaw warning" : "rules-flaw"}>
      <button type="button" class="quiet" onClick={() => editor?.select(diagnostic)}>
        <span>
          <strong>
            {diagnostic.warning && "Warning, "}
            {diagnostic.warning ? "line" : "Line"} {diagnostic.line}:
          </strong>{" "}
          <Message text={diagnostic.message} />
        </span>
      </button>
      {diagnostic.fix && session.editable && (
        <button type="button" disabled={text !== session.text.value} onClick={fix}>
          Change to <code>{diagnostic.fix}</code>
        </button>
      )}
    </div>
  );
}

function tally(problems: Diagnostic[]): string {
  const warnings = problems.filter((it) => it.warning).length;
  const errors = problems.length - warnings;
  const both = [errors && counted(errors, "error"), warnings && counted(warnings, "warning")];
  return both.filter(Boolean).join(", ") || "No mistakes";
}

function Mistakes({ session }: { session: EditorSession }) {
  const { review, trial, failure } = session.checks;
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
      <ProblemView problem={failure.value} />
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
  examples: Example[];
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
                  <Message text={it.message} />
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
function Inherited({ session, examples }: { session: EditorSession; examples: Example[] }) {
  const differing = examples.filter((it) => it.verdict !== "passed");
  const whose = `the ${counted(examples.length, "example")} that it inherits`;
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
  const { sound, review } = session.checks;
  if (!review.value) return null;
  if (!sound) return <p class="dim">Its examples will run when it has no errors.</p>;
  const { text = null, examples = [], finished = false } = session.checks.trial.value ?? {};
  const own = examples.filter((it) => it.own);
  const inherited = examples.filter((it) => !it.own);
  const passed = own.filter((it) => it.verdict === "passed").length;
  const settled = text === session.text.value && (finished || inherited.length > 0);
  const result = own.length
    ? `${passed} of ${counted(own.length, "example")} passed`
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
      {isRuleFile(session.language.name) && <Examples session={session} />}
    </div>
  );
}
