import type { ChangeView, ComparedOutcome, ComparisonResponse } from "bridge";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "../../parts/controls";
import { colourOf, Headings, ShareBar } from "./Bars";
import { Outcome } from "./Outcome";
import { StudyTask } from "./studying";
import { setupTopic, titleOf } from "./subject";

const CHANGE = "Change in points (95% interval)";

function ChangeCell({ change }: { change: ChangeView | null }) {
  if (!change) return <td class="study-change" />;
  return (
    <td class="study-change">
      <b>{change.points.text}</b> <span class="dim">({change.points.interval})</span>{" "}
      <span class={change.noise ? "study-tag dim" : "study-tag green"}>{change.verdict}</span>
    </td>
  );
}

function OutcomeTable({ outcome }: { outcome: ComparedOutcome }) {
  return (
    <table class="study-table study-shares study-comparison" style={colourOf(outcome.side)}>
      <caption>{outcome.title}</caption>
      <Headings label="Variant" figure="Share" last={CHANGE} look="study-change" />
      <tbody>
        {outcome.rows.map(({ name, share, change }, at) => (
          <tr class={at ? undefined : "study-base"}>
            <th scope="row">{titleOf(name)}</th>
            <td class="study-figure bold">{share?.text}</td>
            <td class="study-drawn">
              {share ? <ShareBar share={share} /> : <span class="dim">It has no such side.</span>}
            </td>
            <ChangeCell change={change} />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function ComparisonChart({ result }: { result: ComparisonResponse }) {
  const rounds = result.rounds.map(([name, mean]) => `${titleOf(name)} ${mean}`);
  return (
    <>
      <div class="study-summary">
        {result.summaries.map(([name, rest]) => (
          <p>
            <b>{titleOf(name)}</b> {rest}
          </p>
        ))}
        {result.foregone_winner && (
          <p class="dim">
            Here {result.foregone_winner} wins nearly every battle either way. A more even scenario
            would show more.
          </p>
        )}
      </div>
      {result.outcomes.map((it) => (
        <OutcomeTable outcome={it} />
      ))}
      <p>Rounds on average: {rounds.join("; ")}.</p>
    </>
  );
}

const BATTLES = 10_000;

const offered = new StudyTask<ComparisonResponse>();
let lastSubject = "";

interface Props {
  scenario: string;
  rules: string[];
  variants: string[];
}

/** `pennon compare SCENARIO VARIANT... --rules RULES...`. Its result says what it was of. */
export function Comparison({ scenario, rules, variants }: Props) {
  const subject = JSON.stringify([scenario, rules, variants]);
  useLayoutEffect(() => {
    if (subject !== lastSubject) offered.clear();
    lastSubject = subject;
  }, [subject]);
  const given = { variants, battles: String(BATTLES), seed: "" };
  const [topic, battles] = [setupTopic({ scenario, rules }), BATTLES * (variants.length + 1)];
  const box = useRef<HTMLDivElement>(null);
  const compare = async () => {
    await offered.start("study.compare", topic, given, battles);
    // Unless the user has gone back to writing.
    if (!box.current?.contains(document.activeElement) && document.activeElement !== document.body)
      return;
    requestAnimationFrame(() => box.current?.scrollIntoView({ block: "start" }));
  };
  return (
    <div class="stack" ref={box}>
      <div class="row">
        <Button onClick={compare}>Compare</Button>
      </div>
      <Outcome task={offered} View={ComparisonChart} />
    </div>
  );
}
