import type { ComponentChildren } from "preact";
import { colourOf, ShareBar } from "./Bars";
import type { Job } from "./job";
import { Outcome } from "./Outcome";
import type { Change, ComparisonResult } from "./results";
import { titleOf } from "./subject";

function ChangeCell({ change }: { change: Change | null }) {
  if (!change) return <td class="study-change" />;
  return (
    <td class="study-change">
      <b>{change.text}</b> <span class="dim">({change.interval})</span>{" "}
      <span class={change.noise ? "study-tag yellow" : "study-tag green"}>{change.verdict}</span>
    </td>
  );
}

function OutcomeTable({ outcome }: { outcome: ComparisonResult["outcomes"][number] }) {
  return (
    <table class="study-table study-shares study-comparison" style={colourOf(outcome.side)}>
      <caption>{outcome.title}</caption>
      <thead>
        <tr>
          <th scope="col">Variant</th>
          <th scope="col" class="study-figure">
            Share
          </th>
          <td class="study-drawn" />
          <th scope="col" class="study-change">
            Change in points (95% interval)
          </th>
        </tr>
      </thead>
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

interface Props {
  job: Job<ComparisonResult>;
  invitation?: ComponentChildren;
}

export function ComparisonOutcome({ job, invitation }: Props) {
  return (
    <Outcome job={job} heading={(it) => it.heading} invitation={invitation}>
      {(result) => (
        <>
          {result.outcomes.map((it) => (
            <OutcomeTable outcome={it} />
          ))}
          <p>
            Rounds on average:{" "}
            {result.rounds.map(([name, mean]) => `${titleOf(name)} ${mean}`).join("; ")}.
          </p>
        </>
      )}
    </Outcome>
  );
}
