// An action's arguments, what stands in its way, and its odds.

import { useRef } from "preact/hooks";
import { spoken } from "../../parts/Battlefield";
import { ProblemView, Sentence } from "../../parts/Blocks";
import type { BattleStatus } from "../../store/standing";
import type { Answered } from "./asking";
import { BlankView } from "./Blank";
import { useFocus } from "./focus";
import type { Draft } from "./offers";
import { amend, choose, chosenPiece, commit, isActor, type Order } from "./order";
import { Prospects } from "./Prospects";

function Modifiers({ order, rolls }: { order: Order; rolls: string[] }) {
  const change = (at: number, label: string, amount: string) =>
    amend({ modifiers: order.modifiers.with(at, [label, amount]) });
  return (
    <>
      {order.modifiers.map(([label, amount], at) => (
        <div class="table-modifier">
          <select
            aria-label="Roll to modify"
            value={label}
            onChange={(event) => change(at, event.currentTarget.value, amount)}
          >
            {rolls.map((it) => (
              <option>{it}</option>
            ))}
          </select>
          <input
            aria-label={`Add to ${label}`}
            placeholder="+1, or bonus 2"
            value={amount}
            onInput={(event) => change(at, label, event.currentTarget.value)}
          />
          <button
            type="button"
            class="quiet"
            aria-label="Drop this modifier"
            onClick={() => amend({ modifiers: order.modifiers.toSpliced(at, 1) })}
          >
            ×
          </button>
        </div>
      ))}
    </>
  );
}

interface Props {
  order: Order;
  reply: Answered<Draft>;
  now: BattleStatus;
}

export function Drafting({ order, reply, now }: Props) {
  const lastSound = useRef<Draft | null>(null); // A mistyped modifier leaves the form in place.
  lastSound.current = reply.value ?? lastSound.current;
  const [draft, { action }, actor] = [lastSound.current, order, chosenPiece.value];
  const refusals = draft?.refusals ?? [];
  const line = reply.value && !refusals.length ? reply.value.line : null;
  const blanks = draft?.blanks.filter((it) => !isActor(it)) ?? [];
  const chosen = blanks.filter((it) => it.sort === "one" && it.settled).length;
  const within = useFocus<HTMLFormElement>(
    `${!draft} ${chosen}`,
    ".table-unsettled :is(input, select, button)",
    "[type=submit]",
  );
  const firstRoll = draft?.rolls[0];
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    commit();
  };
  return (
    <form ref={within} class="table-order" onSubmit={submit}>
      <header>
        <h2>
          {actor && `${actor}: `}
          {spoken(action.name)}
        </h2>
        <button type="button" class="quiet" onClick={() => choose(actor)}>
          Back
        </button>
      </header>
      {action.description && (
        <p class="table-about">
          <Sentence text={action.description} />
        </p>
      )}
      <div class="table-blanks">
        {blanks.map((it) => (
          <BlankView key={it.name} blank={it} order={order} />
        ))}
        <Modifiers order={order} rolls={draft?.rolls ?? []} />
      </div>
      <ProblemView problem={reply.problem} />
      {refusals.length > 0 && (
        <div class="problem" role="alert">
          {refusals.map((it) => (
            <div>
              <strong class="red">Refused:</strong> {it}
            </div>
          ))}
        </div>
      )}
      {line && now.hidden === null && <Prospects line={line} now={now} />}
      <footer>
        <button type="submit" class="primary table-action" aria-disabled={!line}>
          {spoken(action.name)}
        </button>
        {refusals.length > 0 && draft?.forced && (
          <button type="button" onClick={() => commit(true)}>
            Do it anyway
          </button>
        )}
        {firstRoll !== undefined && (
          <button
            type="button"
            onClick={() => amend({ modifiers: [...order.modifiers, [firstRoll, ""]] })}
          >
            ± Modifier
          </button>
        )}
        <code>{reply.value?.shown}</code>
      </footer>
    </form>
  );
}
