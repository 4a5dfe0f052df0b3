import { ProblemView } from "../../parts/Blocks";
import type { Desk } from "./desk";
import { type Example, type Flaw, isRuleFile } from "./language";

const MOST_PROBLEMS_SHOWN = 30;
const MARKS = { passed: "✓", failed: "✗", changed: "≠" };

const counted = (count: number, what: string) => `${count} ${what}${count === 1 ? "" : "s"}`;

/** The engine's messages put `code` between backticks. */
function Message({ text }: { text: string }) {
  return <>{text.split(/`([^`\n]*)`/).map((it, at) => (at % 2 ? <code>{it}</code> : it))}</>;
}

/** `text` is what the flaw was found in. */
function FlawView({ desk, flaw, text }: { desk: Desk; flaw: Flaw; text: string }) {
  const editor = desk.editor.value;
  const fix = () => editor?.change(text, [{ from: flaw.from, to: flaw.to, insert: flaw.fix }]);
  return (
    <div class={flaw.warning ? "rules-flaw warning" : "rules-flaw"}>
      <button type="button" class="quiet" onClick={() => editor?.select(flaw)}>
        <span>
          <strong>
            {flaw.warning && "Warning, "}
            {flaw.warning ? "line" : "Line"} {flaw.line}:
          </strong>{" "}
          <Message text={flaw.message} />
        </span>
      </button>
      {flaw.fix && desk.editable && (
        <button type="button" disabled={text !== desk.text.value} onClick={fix}>
          Change to <code>{flaw.fix}</code>
        </button>
      )}
    </div>
  );
}

function tally(flaws: Flaw[]): string {
  const warnings = flaws.filter((it) => it.warning).length;
  const errors = flaws.length - warnings;
  const both = [errors && counted(errors, "error"), warnings && counted(warnings, "warning")];
  return both.filter(Boolean).join(", ") || "No mistakes";
}

function Mistakes({ desk }: { desk: Desk }) {
  const { review, trial, failure } = desk.checks;
  const text = review.value?.text ?? "";
  const opening = !isRuleFile(desk.language.name) && trial.value?.text === text;
  const flaws = [
    ...(review.value?.problems ?? []),
    ...(opening ? (trial.value?.problems ?? []) : []),
  ];
  const tone = flaws.some((it) => !it.warning) ? "red" : flaws.length ? "yellow" : "green";
  return (
    <section aria-label="Mistakes">
      <h2 class={review.value ? tone : "dim"} aria-live="polite">
        {review.value ? tally(flaws) : "Checking…"}
      </h2>
      <ProblemView problem={failure.value} />
      {flaws.slice(0, MOST_PROBLEMS_SHOWN).map((it) => (
        <FlawView desk={desk} flaw={it} text={text} />
      ))}
    </section>
  );
}

function ExampleList({ desk, examples, text }: { desk: Desk; examples: Example[]; text: string }) {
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
                <FlawView desk={desk} flaw={it} text={text} />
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
function Inherited({ desk, examples }: { desk: Desk; examples: Example[] }) {
  const differing = examples.filter((it) => it.verdict !== "passed");
  const whose = `the ${counted(examples.length, "example")} that it inherits`;
  if (!differing.length) return <p class="dim">It changes none of {whose}.</p>;
  return (
    <details>
      <summary>
        It changes {differing.length} of {whose}.
      </summary>
      <ExampleList desk={desk} examples={differing} text="" />
    </details>
  );
}

function Examples({ desk }: { desk: Desk }) {
  const { sound, review } = desk.checks;
  if (!review.value) return null;
  if (!sound) return <p class="dim">Its examples will run when it has no errors.</p>;
  const { text = null, examples = [], finished = false } = desk.checks.trial.value ?? {};
  const own = examples.filter((it) => it.own);
  const inherited = examples.filter((it) => !it.own);
  const passed = own.filter((it) => it.verdict === "passed").length;
  const settled = text === desk.text.value && (finished || inherited.length > 0);
  const result = own.length
    ? `${passed} of ${counted(own.length, "example")} passed`
    : "No examples";
  const tone = !settled || !own.length ? "dim" : passed < own.length ? "red" : "green";
  return (
    <section aria-label="Examples" aria-busy={!settled}>
      <h2 class={tone} aria-live="polite">
        {settled ? result : "Running examples…"}
      </h2>
      <ExampleList desk={desk} examples={own} text={text ?? ""} />
      {finished && inherited.length > 0 && <Inherited desk={desk} examples={inherited} />}
    </section>
  );
}

export function Findings({ desk }: { desk: Desk }) {
  return (
    <div class="sheet rules-findings">
      <Mistakes desk={desk} />
      {isRuleFile(desk.language.name) && <Examples desk={desk} />}
    </div>
  );
}
