// One argument of an action: chosen if its values can be listed, and otherwise typed.

import { spoken } from "../../parts/Battlefield";
import { Sentence } from "../../parts/Blocks";
import type { Blank } from "./offers";
import { amend, type Order, pick } from "./order";

const MOST_BUTTONS = 8;

interface Props {
  blank: Blank;
  order: Order;
}

/** A name such as `w` says too little by itself. */
const labelOf = ({ name, hint }: Blank) => (name.length > 1 ? spoken(name) : `${name} (${hint})`);

function Typed({ blank, order }: Props) {
  const typed = Object.hasOwn(order.picks, blank.name) ? order.picks[blank.name] : [];
  return (
    <label class="table-blank">
      <span>{labelOf(blank)}</span>
      <input
        autocomplete="off"
        autocapitalize="off"
        placeholder={blank.default ?? blank.hint}
        aria-invalid={Boolean(blank.problem)}
        value={typed?.[0] ?? ""}
        onInput={({ currentTarget: { value } }) =>
          amend({ picks: { ...order.picks, [blank.name]: [value] } })
        }
      />
      <span class="red" role="status">
        <Sentence text={blank.problem} />
      </span>
    </label>
  );
}

function Chosen({ blank, order }: Props) {
  const picked = blank.picked.length || blank.default === null ? blank.picked : [blank.default];
  const offered = blank.choices.filter((it) => it.legal || picked.includes(it.label));
  const isLong = offered.length > MOST_BUTTONS;
  const buttons = isLong ? offered.filter((it) => picked.includes(it.label)) : offered;
  const isSeveral = blank.sort === "several";
  return (
    <fieldset class="table-blank">
      <legend>{labelOf(blank)}</legend>
      {isLong && (
        <select
          aria-label={labelOf(blank)}
          value={isSeveral ? "" : (picked[0] ?? "")}
          onChange={(event) => pick(blank, event.currentTarget.value)}
        >
          <option value="" disabled>
            {offered[0]?.side ? "Tap a piece, or choose…" : "Choose…"}
          </option>
          {offered.map(({ label, detail }) => (
            <option value={label}>{detail ? `${label} (${detail})` : label}</option>
          ))}
        </select>
      )}
      {(isSeveral || !isLong) &&
        buttons.map(({ label, detail, side }) => (
          <button
            key={label}
            type="button"
            aria-pressed={picked.includes(label)}
            onClick={() => pick(blank, label)}
          >
            {label} {!side && detail && <small>{detail}</small>}
          </button>
        ))}
      {isSeveral && blank.default !== null && !Object.hasOwn(order.picks, blank.name) && (
        <span class="dim">or else {blank.default}</span>
      )}
      {!offered.length && <span class="dim">None is allowed.</span>}
    </fieldset>
  );
}

export function BlankView({ blank, order }: Props) {
  const View = blank.sort === "one" || blank.sort === "several" ? Chosen : Typed;
  return (
    <div class={blank.settled ? undefined : "table-unsettled"}>
      <View blank={blank} order={order} />
    </div>
  );
}
