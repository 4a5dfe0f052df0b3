// The parts that the charts are made of. A chart is a table, so its figures can be read out.

import type { ChanceView, DistributionView, Figure, OutcomeShare } from "bridge";
import type { ComponentChildren } from "preact";
import { colourOfSide } from "../../parts/Battlefield";
import "./distributions.css";

type SideNumber = OutcomeShare["side"];

export const percent = (share: number): string => `${share * 100}%`;

/** Any battles that nobody won are told beside the interval. */
function intervalOf({ interval, undecided }: Figure): string {
  const others = Object.entries(undecided).map(([title, share]) => `${share} ${title}`);
  return others.length ? `${interval}; ${others.join(", ")}` : interval;
}

/** The style that gives `--colour` to all within. What is no side's is grey. */
export const colourOf = (side: SideNumber) => ({
  "--colour": side === null ? "var(--edge)" : colourOfSide(side),
});

/** A bar out of 100%, with a whisker over its interval. */
export function ShareBar({ share }: { share: Figure }) {
  const whisker = { left: percent(share.low), width: percent(share.high - share.low) };
  return (
    <div class="study-track" aria-hidden="true">
      <div class="study-bar" style={{ width: percent(share.value) }} />
      <div class="study-whisker" style={whisker} />
    </div>
  );
}

interface ShareRow {
  label: ComponentChildren;
  side: SideNumber;
  share: Figure;
}

interface Props {
  caption: string;
  columns: [label: string, share: string];
  rows: ShareRow[];
}

interface HeadingsProps {
  label: string;
  figure: string;
  last: string | false;
  look?: string;
}

/** Each row is a label, a figure, its bar and perhaps one thing more. */
export function Headings({ label, figure, last, look = "study-figure" }: HeadingsProps) {
  return (
    <thead>
      <tr>
        <th scope="col">{label}</th>
        <th scope="col" class="study-figure">
          {figure}
        </th>
        <td class="study-drawn" />
        {last && (
          <th scope="col" class={look}>
            {last}
          </th>
        )}
      </tr>
    </thead>
  );
}

export function Shares({ caption, columns, rows }: Props) {
  return (
    <table class="study-table study-shares">
      <caption class="visually-hidden">{caption}</caption>
      <Headings label={columns[0]} figure={columns[1]} last="95% interval" />
      <tbody>
        {rows.map(({ label, side, share }) => (
          <tr style={colourOf(side)}>
            <th scope="row">{label}</th>
            <td class="study-figure bold">{share.text}</td>
            <td class="study-drawn">
              <ShareBar share={share} />
            </td>
            <td class="study-figure dim">{intervalOf(share)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export type Reading = "exactly" | "at_least" | "at_most";

export const READINGS: [Reading, string][] = [
  ["exactly", "Exactly"],
  ["at_least", "At least"],
  ["at_most", "At most"],
];

const LONGEST_FRACTION = 15;

interface TableProps {
  caption: string;
  column: string;
  rows: ChanceView[];
}

/** The longest bar fills the row. */
export function Chances({ caption, column, rows }: TableProps) {
  const most = Math.max(...rows.map((it) => it.value));
  const fractions = rows.every((it) => it.fraction && it.fraction.length <= LONGEST_FRACTION);
  return (
    <table class="study-table study-chances" aria-label={caption}>
      <Headings label={column} figure="Chance" last={fractions && "Fraction"} />
      <tbody>
        {rows.map((it) => (
          <tr title={fractions ? undefined : it.fraction}>
            <th scope="row">
              <span>{it.label}</span>
            </th>
            <td class="study-figure">{it.text}</td>
            <td class="study-drawn">
              <div class="study-bar" style={{ width: percent(it.value / most) }} />
            </td>
            {fractions && <td class="study-figure dim">{it.fraction}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function DistributionChart({ of, reading }: { of: DistributionView; reading: Reading }) {
  const rows = of[reading] ?? of.exactly;
  const totalled = reading !== "exactly" && of[reading];
  const column = (totalled && READINGS.find(([it]) => it === reading)?.[1]) || "Value";
  return (
    <div>
      <h3 class="study-title">
        {of.title} <span class="dim">{of.summary}</span>
      </h3>
      {rows.length > 0 && <Chances caption={of.title} column={column} rows={rows} />}
    </div>
  );
}
