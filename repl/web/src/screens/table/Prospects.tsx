// The odds of an order, before it is given. They come from another engine, so nothing waits.

import { useEffect, useState } from "preact/hooks";
import { sideEngine } from "../../engine/engine";
import { Problem } from "../../engine/problem";
import { ProblemView } from "../../parts/Blocks";
import { transcript } from "../../store/battle";
import type { BattleStatus } from "../../store/standing";
import type { Distribution, OddsResult } from "../study/results";
import type { Answered } from "./asking";

/** See `bridge/prospects.py`. */
type Outlook = Distribution & { changes: string | null };
type Odds = Pick<OddsResult, "notes"> & { distributions: Outlook[] };

const FILE = "prospects.battle";
const MOST_NAMED = 4;

/** If it cannot load, asking for odds will say so. */
export const warmOdds = (): void => void sideEngine.worker().catch(() => {});

let queue: Promise<unknown> = Promise.resolve();

/** One at a time, so that those no longer wanted by their turn are never worked out. */
function oddsOf(line: string, isWanted: () => boolean): Promise<Odds | null> {
  const turn = queue.then(async () => {
    await sideEngine.worker();
    if (!isWanted()) return null;
    const files = { [FILE]: await transcript() };
    return sideEngine.call<Odds>("prospects.odds", { file: FILE, line }, { files });
  });
  queue = turn.catch(() => {});
  return turn;
}

function Prospect({ of }: { of: Outlook }) {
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
  const [reply, setReply] = useState<Answered<Odds> & { line: string }>();
  useEffect(() => {
    let wanted = true;
    oddsOf(line, () => wanted).then(
      (value) => wanted && setReply({ value, problem: null, line, now }),
      (error) => wanted && setReply({ value: null, problem: Problem.from(error), line, now }),
    );
    return () => {
      wanted = false;
    };
  }, [line, now]);
  const known = reply?.line === line && reply.now === now ? reply : null;
  const found = known?.value;
  return (
    <section class="table-odds" aria-label="Odds" aria-live="polite">
      {!known && <span class="dim">Working out the odds…</span>}
      <ProblemView problem={known?.problem ?? null} />
      <ul>
        {found?.distributions.map((it) => (
          <Prospect of={it} />
        ))}
        {found?.notes.map((it) => (
          <li class={it.warns ? "yellow" : "dim"}>{it.text}</li>
        ))}
      </ul>
    </section>
  );
}
