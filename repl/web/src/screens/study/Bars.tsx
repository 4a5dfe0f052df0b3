// The parts that the charts are made of. A chart is a table, so its figures can be read out.

import type { ComponentChildren } from "preact";
import type { Estimate, SideNumber } from "./results";

const SIDE_COLOURS = 6;

export const percent = (share: number): string => `${share * 100}%`;

/** The style that gives `--colour` to all within. What is no side's is grey. */
export const colourOf = (side: SideNumber) => ({
  "--colour": side === null ? "var(--edge)" : `var(--side-${side % SIDE_COLOURS})`,
});

/** A bar out of 100%, with a whisker over its interval. */
export function ShareBar({ share }: { share: Estimate }) {
  const whisker = { left: percent(share.low), width: percent(share.high - share.low) };
  return (
    <div class="study-track" aria-hidden="true">
      <div class="study-bar" style={{ width: percent(share.value) }} />
      <div class="study-whisker" style={whisker} />
    </div>
  );
}

export interface ShareRow {
  label: ComponentChildren;
  side: SideNumber;
  share: Estimate;
}

interface Props {
  caption: string;
  columns: [label: string, share: string];
  rows: ShareRow[];
}

export function Shares({ caption, columns, rows }: Props) {
  return (
    <table class="study-table study-shares">
      <caption class="visually-hidden">{caption}</caption>
      <thead>
        <tr>
          <th scope="col">{columns[0]}</th>
          <th scope="col" class="study-figure">
            {columns[1]}
          </th>
          <td class="study-drawn" />
          <th scope="col" class="study-figure">
            95% interval
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ label, side, share }) => (
          <tr style={colourOf(side)}>
            <th scope="row">{label}</th>
            <td class="study-figure bold">{share.text}</td>
            <td class="study-drawn">
              <ShareBar share={share} />
            </td>
            <td class="study-figure dim">{share.interval}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
