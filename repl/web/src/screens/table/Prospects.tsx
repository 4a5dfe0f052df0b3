// The odds of an order, before it is given. They come from another engine, so nothing waits.

import type { BattleStatus, DistributionView } from "bridge";
import { sideEngine } from "../../engine/engine";
import { enqueue } from "../../engine/queue";
import { useQuery } from "../../engine/task";
import { ProblemView } from "../../parts/Blocks";
import { standing, transcript } from "../../store/battle";

const FILE = "prospects.battle";
const MOST_NAMED = 4;

export async function oddsOf(line: string, cancelled: AbortSignal) {
  const files = { [FILE]: await transcript() };
  const asked = { file: FILE, line, is_shared: Boolean(standing.value?.viewer) };
  return enqueue("prospects.odds", asked, { engine: sideEngine, files, cancelled });
}

/** Loads that engine, and the battle in it, so that the first odds are not waited for. */
export const warmUpOdds = () => void oddsOf("1d2", new AbortController().signal).catch(() => {});

function Prospect({ of }: { of: DistributionView }) {
  const tallest = Math.max(...of.exactly.map((it) => it.value));
  const chances = of.exactly.map((it) => `${it.label}: ${it.text}`).join(" · ");
  return (
    <li>
      <b>{of.title}</b> {of.summary}
      {of.exactly.length > MOST_NAMED && of.changes && (
        <span class="table-chance">
          changes: <b>{of.changes}</b>
        </span>
      )}
      {of.exactly.length > MOST_NAMED ? (
        <span class="table-spark" role="img" aria-label={chances} title={chances}>
          {of.exactly.map((it) => (
            <span style={{ height: `${(100 * it.value) / tallest}%` }} />
          ))}
        </span>
      ) : (
        of.exactly.map((it) => (
          <span class="table-chance">
            {it.label}: <b>{it.text}</b>{" "}
          </span>
        ))
      )}
    </li>
  );
}

export function Prospects({ line, now }: { line: string; now: BattleStatus }) {
  const { result, problem } = useQuery((cancelled) => oddsOf(line, cancelled), [], {
    topic: [line, now],
  });
  const found = result.value;
  const detail = (
    <ul>
      {found?.distributions.map((it) => (
        <Prospect of={it} />
      ))}
    </ul>
  );
  return (
    <section class="table-odds" aria-label="Odds" aria-live="polite">
      {!found && !problem.value && <span class="dim">Working out the odds…</span>}
      <ProblemView problem={problem.value} />
      {found?.brief.sentence ? (
        <details>
          <summary>{found.brief.sentence}</summary>
          {detail}
        </details>
      ) : (
        detail
      )}
      <ul>
        {found?.notes.map((it) => (
          <li class={it.role === "warning" ? "yellow" : "dim"}>{it.text}</li>
        ))}
      </ul>
    </section>
  );
}
