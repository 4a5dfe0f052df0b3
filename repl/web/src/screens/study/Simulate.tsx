import { signal } from "@preact/signals";
import type { PieceAtEnd, RoundsView, SimulationResponse } from "bridge";
import { Button, Submit } from "../../parts/controls";
import { download } from "../../store/files";
import { Chances, colourOf, DistributionChart, percent, Shares } from "./Bars";
import { battleCount, battles, EffortFields, seed, Typed } from "./controls";
import { counted, StudyPane } from "./Outcome";
import { StudyTask } from "./studying";
import { SubjectFields, subject, topicOf } from "./subject";

const MOST_TICKS = 12;

function Rounds({ mean, rows }: RoundsView) {
  const most = Math.max(...rows.map((it) => it.value));
  const every = [1, 2, 5, 10, 20].find((it) => rows.length / it <= MOST_TICKS) ?? 50;
  return (
    <div>
      <h3 class="study-title">
        Rounds{" "}
        <span class="dim">
          {mean} on average, from {rows[0]?.label} to {rows.at(-1)?.label}
        </span>
      </h3>
      <div class="study-columns" aria-hidden="true">
        {rows.map((it) => (
          <div title={`${it.label}: ${it.text}`}>
            <div class="study-bar" style={{ height: percent(it.value / most) }} />
            {Number(it.label) % every === 0 && <span>{it.label}</span>}
          </div>
        ))}
      </div>
      <details class="study-more">
        <summary>The rounds in figures</summary>
        <Chances caption="Rounds" column="Rounds" rows={rows.filter((it) => it.value)} />
      </details>
    </div>
  );
}

function Pieces({ pieces }: { pieces: PieceAtEnd[] }) {
  return (
    <div>
      <h3 class="study-title">
        Pieces <span class="dim">at the end, on average</span>
      </h3>
      <ul class="study-pieces" aria-label="Pieces at the end">
        {pieces.map(({ name, side, means, remarks }) => (
          <li style={colourOf(side)}>
            <b>{name}</b>
            <dl>
              {means.map(([field, mean]) => (
                <div>
                  <dt>{field}</dt>
                  <dd>{mean}</dd>
                </div>
              ))}
            </dl>
            <span class="dim">{remarks}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function SimulationChart({ result }: { result: SimulationResponse }) {
  const outcomes = result.outcomes.filter((it) => it.side !== null || it.share.value > 0);
  const rows = outcomes.map(({ title, side, share }) => ({ label: title, side, share }));
  return (
    <>
      <Shares caption="Outcomes" columns={["Outcome", "Share"]} rows={rows} />
      {result.formula && <DistributionChart of={result.formula} reading="exactly" />}
      <Rounds {...result.rounds} />
      <Pieces pieces={result.pieces} />
      <div class="row">
        <Button onClick={() => download("simulation.csv", result.csv)}>Download CSV</Button>
        <span class="study-small-print">
          {counted(result.per_second)} battles a second
          {result.engine === "python" && ", in Python: this browser cannot run the native engine"}.
        </span>
      </div>
    </>
  );
}

export const simulating = new StudyTask<SimulationResponse>();
const rounds = signal("");
const formula = signal("");

function start() {
  const given = {
    battles: battles.value,
    seed: seed.value,
    rounds: rounds.value,
    of: formula.value,
  };
  simulating.start("study.simulate", topicOf(subject.value), given, battleCount());
}

export function Simulate() {
  return (
    <StudyPane
      title="Who wins?"
      onSubmit={start}
      task={simulating}
      View={SimulationChart}
      invitation="Fight it thousands of times by the game's tactic, to see who wins, how soon and at what cost."
    >
      <SubjectFields />
      <EffortFields />
      <div class="study-pair">
        <Typed label="Most rounds" value={rounds} blank="to the end" />
        <Typed label="A formula at the end" value={formula} sort="text" />
      </div>
      <Submit>Simulate</Submit>
    </StudyPane>
  );
}
