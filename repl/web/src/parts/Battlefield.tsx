// The sides and their pieces, with the fields that the game shows.

import type { Gauge, HeldCondition, PieceStatus, Plain, StatusAnswer } from "bridge";
import type { ComponentChildren } from "preact";
import { Sentence } from "./Blocks";
import "./battlefield.css";

const SIDE_COLOURS = 6;

type Fields = PieceStatus["fields"];

/** A name from the rules, as it reads on a label. */
export const spoken = (name: string): string => name.replaceAll("_", " ");

function textOf(value: Plain): string {
  if (value === null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(textOf).join(", ");
  if (typeof value !== "object") return String(value);
  if (value.name !== undefined) return textOf(value.name);
  return Object.entries(value)
    .map(([name, it]) => `${name}: ${textOf(it)}`)
    .join(", ");
}

export const outcomeText = (outcome: string): string =>
  outcome === "draw" ? "The battle is a draw" : `Victory: ${outcome}`;

export const colourOfSide = (index: number) => `var(--side-${index % SIDE_COLOURS})`;
export const sideColour = (index: number) => ({ "--side": colourOfSide(index) });

interface StatsProps {
  fields: Fields;
  before?: Fields | undefined;
  atDefault?: Record<string, boolean>;
}

/** A word, such as a state, stands out once it is not the one that pieces start with. */
export function Stats({ fields, before, atDefault = {} }: StatsProps) {
  const told = Object.entries(fields).filter(([, it]) => it !== null && textOf(it) !== "");
  return (
    <span class="field-stats">
      {told.map(([name, value]) => {
        const [text, was, usual] = [textOf(value), before?.[name], atDefault[name]];
        const changed = was !== undefined && textOf(was) !== text;
        return (
          <span key={name} class={changed ? "field-changed" : undefined}>
            <span class="field-label">{spoken(name)} </span>
            <b class={usual === undefined ? undefined : usual ? "green" : "field-unusual"}>
              {text}
            </b>{" "}
          </span>
        );
      })}
    </span>
  );
}

export const conditionText = ({ name, left }: HeldCondition): string =>
  spoken(name) + (left ? ` (${left})` : "");

function Conditions({ held }: { held: HeldCondition[] }) {
  return held.map((it) => <span class="field-condition">{conditionText(it)} </span>);
}

/** How the battle as a whole stands. */
export function Headline({ status }: { status: StatusAnswer }) {
  return (
    <>
      {status.headline ? <Sentence text={status.headline} /> : <Stats fields={status.battle} />}{" "}
      <Conditions held={status.conditions} /> <Sentence text={status.turn?.text ?? ""} />
    </>
  );
}

/** The notch is where a trigger next fires. */
function Bar({ gauge: { field, now, full, loss, trigger } }: { gauge: Gauge }) {
  const at = (value: number) => `${(100 * Math.max(0, value)) / full}%`;
  const next = loss === null ? "" : `; ${spoken(trigger)} after losing ${loss}`;
  const label = `${Math.round((100 * now) / full)}% of its ${spoken(field)}${next}`;
  return (
    <span class="field-bar" role="img" aria-label={label} title={label}>
      <span style={{ width: at(now) }} />
      {loss !== null && <i style={{ left: at(now - loss) }} />}
    </span>
  );
}

interface PieceProps {
  piece: PieceStatus;
  before?: Fields | undefined;
  gauge?: Gauge | undefined;
}

function Piece({ piece, before, gauge }: PieceProps) {
  const details = Object.entries(piece.survives ? piece.details : {});
  return (
    <>
      <span class="field-name">
        <strong>{piece.name}</strong> <Conditions held={piece.conditions} />
        {!piece.survives && <span class="visually-hidden">lost </span>}
      </span>
      {gauge && piece.survives && <Bar gauge={gauge} />}
      <Stats fields={piece.fields} before={before} atDefault={piece.at_default} />
      {details.length > 0 && (
        <span class="field-details">
          {details.map(([name, text]) => `${spoken(name)} ${text}`).join("; ")}
        </span>
      )}
    </>
  );
}

interface Props {
  status: StatusAnswer;
  gauges?: Record<string, Gauge>;
  /** Values that differ from these are marked. */
  before?: StatusAnswer | null;
  /** Only pieces that pass are drawn. */
  only?: (piece: PieceStatus) => boolean;
  /** Puts a piece's face in something else, such as a button, with the class `field-piece`. */
  frame?: (piece: PieceStatus, face: ComponentChildren) => ComponentChildren;
  /** Goes at the end of a side's banner. */
  sideControls?: (side: string) => ComponentChildren;
}

const plainFrame = (_: PieceStatus, face: ComponentChildren) => (
  <div class="field-piece">{face}</div>
);

export function Battlefield(props: Props) {
  const { status, before, only, frame = plainFrame, sideControls } = props;
  const gauges = new Map(Object.entries(props.gauges ?? {}));
  const earlier = new Map(before?.sides.flatMap((side) => side.pieces.map((it) => [it.name, it])));
  return (
    <div class="field-sides">
      {status.sides.map((side, index) => (
        <section key={side.name} class="field-side" style={sideColour(index)}>
          <header>
            <h2>{side.name}</h2>
            <Stats fields={side.fields} />
            <Conditions held={side.conditions} />
            <span class="field-controls">{sideControls?.(side.name)}</span>
          </header>
          <ul aria-label={side.name}>
            {side.pieces.filter(only ?? Boolean).map((piece) => (
              <li key={piece.name} class={piece.survives ? undefined : "field-lost"}>
                {frame(
                  piece,
                  <Piece
                    piece={piece}
                    before={earlier.get(piece.name)?.fields}
                    gauge={gauges.get(piece.name)}
                  />,
                )}
              </li>
            ))}
          </ul>
        </section>
      ))}
    </div>
  );
}
