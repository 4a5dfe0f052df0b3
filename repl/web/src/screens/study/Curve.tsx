// How often a side wins at each value. Only the lines are SVG, so that text keeps its size.

import type { BalanceResponse, CurvePoint } from "bridge";
import { colourOf, percent, Shares } from "./Bars";
import "./curve.css";

/** The share of a phone's plot that a character of a label takes. */
const CHARACTER = 0.03;
/** If most neighbours would be closer than this share of the width, they are spaced evenly. */
const CROWDED = 0.01;

type Placed = CurvePoint & { x: number };

function placed(curve: CurvePoint[]): { points: Placed[]; toScale: boolean } {
  const [low = 0, high = 0] = [curve[0]?.at, curve.at(-1)?.at];
  const gaps = curve.slice(1).map((it, at) => (it.at - (curve[at]?.at ?? 0)) / (high - low));
  const toScale = gaps.filter((it) => it < CROWDED).length * 2 <= gaps.length;
  const x = (it: CurvePoint, at: number) =>
    toScale ? (it.at - low) / (high - low) : at / gaps.length;
  return { points: curve.map((it, at) => ({ ...it, x: gaps.length ? x(it, at) : 0.5 })), toScale };
}

/** As many as there is room for, and first those that matter most. */
function ticksOf(points: Placed[]): Placed[] {
  const ticks: Placed[] = [];
  const [answer, marked] = [points.filter((it) => it.is_answer), points.filter((it) => it.mark)];
  for (const point of [...answer, ...marked, ...points.slice(-1), ...points]) {
    const room = (it: Placed) => CHARACTER * (1 + (it.label.length + point.label.length) / 2);
    if (ticks.every((it) => Math.abs(it.x - point.x) > room(it))) ticks.push(point);
  }
  return ticks;
}

function Lines({ points }: { points: Placed[] }) {
  const through = (part: "value" | "low" | "high") =>
    points.map((it) => `${it.x},${1 - it.share[part]}`);
  return (
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
      <polygon points={[...through("high"), ...through("low").reverse()].join(" ")} />
      <polyline points={through("value").join(" ")} />
    </svg>
  );
}

function Dot({ point }: { point: Placed }) {
  const { x, share, label, mark, is_answer } = point;
  // A mark goes on the side that has the more room.
  const corner = `${share.value > 0.8 ? "below" : "above"} ${x > 0.7 ? "before" : "after"}`;
  return (
    <div
      class={`study-dot ${is_answer ? "answer" : mark && "given"}`}
      style={{ left: percent(x), bottom: percent(share.value) }}
      title={`${label}: ${share.text}`}
    >
      {is_answer && (
        <span class={corner}>
          {label}: {share.text}
        </span>
      )}
    </div>
  );
}

function Plot({ result }: { result: BalanceResponse }) {
  const { points, toScale } = placed(result.curve);
  const target = `${Number((result.target * 100).toFixed(4))}%`;
  const label = `How often ${result.side_name} wins, by ${result.field}. The target is ${target}.`;
  const given = points.find((it) => it.mark && !it.is_answer);
  return (
    <figure class="study-curve" style={colourOf(result.side)}>
      <div class="study-plot" role="img" aria-label={label}>
        {[0, 0.25, 0.5, 0.75, 1].map((it) => (
          <div class="study-level" style={{ bottom: percent(it) }}>
            <span>{percent(it)}</span>
          </div>
        ))}
        <div class="study-level target" style={{ bottom: percent(result.target) }} />
        {ticksOf(points).map((it) => (
          <span
            class={`study-tick ${it.is_answer ? "bold" : "dim"}`}
            style={{ left: percent(it.x) }}
          >
            {it.label}
          </span>
        ))}
        <Lines points={points} />
        {points.map((it) => (
          <Dot point={it} />
        ))}
      </div>
      <figcaption>
        <b>
          {result.field}
          {toScale || " (not to scale)"}
        </b>
        <span class="study-key line">{result.side_name} wins</span>
        <span class="study-key target">target, {target}</span>
        {given && <span class="study-key given">as it is, {given.label}</span>}
      </figcaption>
    </figure>
  );
}

export function Curve({ result }: { result: BalanceResponse }) {
  if (!result.curve.length) return null;
  const rows = result.curve.map(({ label, mark, share }) => ({
    label: (
      <>
        {label} {mark && <span class="study-tag">{mark}</span>}
      </>
    ),
    side: result.side,
    share,
  }));
  return (
    <>
      <Plot result={result} />
      <details class="study-more">
        <summary>The curve in figures</summary>
        <Shares caption="The curve" columns={["Value", "Wins"]} rows={rows} />
      </details>
    </>
  );
}
