import { percent } from "./Bars";
import type { Chance, Distribution } from "./results";
import "./distributions.css";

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
  rows: Chance[];
}

/** The longest bar fills the row. */
export function Chances({ caption, column, rows }: TableProps) {
  const most = Math.max(...rows.map((it) => it.value));
  const fractions = rows.every((it) => it.fraction && it.fraction.length <= LONGEST_FRACTION);
  return (
    <table class="study-table study-chances" aria-label={caption}>
      <thead>
        <tr>
          <th scope="col">{column}</th>
          <th scope="col" class="study-figure">
            Chance
          </th>
          <td class="study-drawn" />
          {fractions && (
            <th scope="col" class="study-figure">
              Fraction
            </th>
          )}
        </tr>
      </thead>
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

export function DistributionChart({ of, reading }: { of: Distribution; reading: Reading }) {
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
