import { useState } from "preact/hooks";
import { Problem } from "../../engine/problem";
import { Battlefield, Conditions, outcomeText, Stats } from "../../parts/Battlefield";
import { Blocks, ProblemView, Sentence } from "../../parts/Blocks";
import { commandsText } from "../../parts/stored";
import { useTask } from "../../parts/task";
import { goTo } from "../../shell/route";
import { described } from "../../store/setup";
import type { StatusAnswer } from "../../store/standing";
import { Controls } from "./Controls";
import { branch, downloadReplay, step, stepProblem, type Viewing } from "./replaying";
import { Commands, Moment } from "./Story";
import { WhatIf } from "./WhatIf";

function Headline({ status }: { status: StatusAnswer }) {
  return (
    <div class="replay-headline">
      {status.outcome && <strong>{outcomeText(status.outcome)} </strong>}
      {status.headline ? <Sentence text={status.headline} /> : <Stats fields={status.battle} />}{" "}
      <Conditions held={status.conditions} />
    </div>
  );
}

function whatIfText({ wanted, outline }: Viewing): string {
  const rules = wanted.rules.map((it) => described(it)?.title ?? it).join(" and ");
  const changed = commandsText(outline.commands.filter((it) => it.differs).length);
  const refused = outline.refused ? `, and ${outline.refused} refused and left out` : "";
  return `With ${rules}: ${changed} changed${refused}`;
}

export function Viewer({ viewing, onClose }: { viewing: Viewing; onClose: () => void }) {
  const { busy, problem, run } = useTask();
  const [asking, setAsking] = useState(false);
  const { outline, source, wanted } = viewing;
  const now = step.value;
  const playOn = () => run(() => branch(viewing).then(() => goTo("table")));
  if (!now) return null;
  return (
    <>
      <header class="replay-heading">
        <div>
          <h1>{outline.title}</h1>
          <small>{`${source.name} · ${outline.game}`}</small>
        </div>
        <div class="row">
          <button type="button" disabled={busy.value} onClick={playOn}>
            Branch here
          </button>
          <button type="button" onClick={() => setAsking(true)}>
            What if?
          </button>
          <button type="button" onClick={() => run(() => downloadReplay(viewing))}>
            Download
          </button>
          <button type="button" aria-label="Close the replay" onClick={onClose}>
            ×
          </button>
        </div>
      </header>
      <ProblemView problem={problem.value ?? stepProblem.value} />
      <ProblemView problem={outline.faults.length ? new Problem(outline.faults) : null} />
      {wanted.rules.length > 0 && (
        <details class="sheet replay-what-if">
          <summary>{whatIfText(viewing)}</summary>
          <Blocks blocks={outline.what_if} />
        </details>
      )}
      <div class="replay-columns">
        <Moment outline={outline} step={now} />
        <div class="replay-field">
          <Headline status={now.status} />
          <Battlefield status={now.status} before={now.before} />
        </div>
        <Commands outline={outline} />
      </div>
      <Controls length={outline.commands.length} />
      {asking && <WhatIf now={viewing} onClose={() => setAsking(false)} />}
    </>
  );
}
