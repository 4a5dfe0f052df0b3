import { download } from "../../store/files";
import { colourOf, percent, Shares } from "./Bars";
import { Chances, DistributionChart } from "./DistributionChart";
import { counted } from "./Outcome";
import type { PieceResult, SimulationResult } from "./results";

const MOST_TICKS = 12;

function Rounds({ mean, rows }: SimulationResult["rounds"]) {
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

function Pieces({ pieces }: { pieces: PieceResult[] }) {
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

export function SimulationChart({ result }: { result: SimulationResult }) {
  const outcomes = result.outcomes.filter((it) => it.side !== null || it.share.value > 0);
  const rows = outcomes.map(({ title, side, share }) => ({ label: title, side, share }));
  return (
    <>
      <Shares caption="Outcomes" columns={["Outcome", "Share"]} rows={rows} />
      {result.formula && <DistributionChart of={result.formula} reading="exactly" />}
      <Rounds {...result.rounds} />
      <Pieces pieces={result.pieces} />
      <div class="row">
        <button type="button" onClick={() => download("simulation.csv", result.csv)}>
          Download CSV
        </button>
        <span class="study-small-print">
          {counted(result.per_second)} battles a second
          {result.engine === "python" && ", in Python: this browser cannot run the native engine"}.
        </span>
      </div>
    </>
  );
}
