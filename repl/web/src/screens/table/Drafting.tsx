// An action's arguments, what stands in its way, and its odds.

import type { ArgumentField, BattleStatus, Draft } from "bridge";
import { useRef } from "preact/hooks";
import type { Task } from "../../engine/task";
import { spoken } from "../../parts/Battlefield";
import { ProblemView, Sentence } from "../../parts/Blocks";
import { Button, Form, QuietButton, Submit } from "../../parts/controls";
import { SpecField } from "../../parts/Field";
import { useFocus } from "./focus";
import { amend, choose, chosenPiece, commit, isActor, type Order, pick } from "./order";
import { Prospects } from "./Prospects";

function Argument({ field, order }: { field: ArgumentField; order: Order }) {
  const { name, hint, picked, default: usual } = field;
  const typed = Object.hasOwn(order.picks, name) ? order.picks[name] : undefined;
  const isLeft = field.sort === "several" && usual !== null && !typed;
  return (
    <div class={field.settled ? undefined : "table-unsettled"}>
      <SpecField
        spec={field}
        class="table-blank"
        // A name such as `w` says too little by itself.
        label={name.length > 1 ? spoken(name) : `${name} (${hint})`}
        value={typed?.[0] ?? ""}
        picked={picked.length || usual === null ? picked : [usual]}
        blank={usual ?? ""}
        note={isLeft ? `or else ${usual}` : ""}
        problem={field.problem}
        onChange={(value) => pick(field, value)}
      />
    </div>
  );
}

function Modifiers({ order, rolls }: { order: Order; rolls: string[] }) {
  const change = (at: number, label: string, amount: string) =>
    amend({ modifiers: order.modifiers.with(at, [label, amount]) });
  return order.modifiers.map(([label, amount], at) => (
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
      <QuietButton
        aria-label="Drop this modifier"
        onClick={() => amend({ modifiers: order.modifiers.toSpliced(at, 1) })}
      >
        ×
      </QuietButton>
    </div>
  ));
}

interface Props {
  order: Order;
  query: Task<Draft>;
  now: BattleStatus;
}

export function Drafting({ order, query, now }: Props) {
  const latest = query.result.value;
  const lastSound = useRef<Draft | null>(null); // A mistyped modifier leaves the form in place.
  lastSound.current = latest ?? lastSound.current;
  const [draft, { action }, actor] = [lastSound.current, order, chosenPiece.value];
  const refusals = draft?.refusals ?? [];
  const line = latest && !refusals.length ? latest.line : null;
  const fields = draft?.fields.filter((it) => !isActor(it)) ?? [];
  const chosen = fields.filter((it) => it.sort === "one" && it.settled).length;
  const within = useFocus<HTMLFormElement>(
    `${!draft} ${chosen}`,
    ".table-unsettled :is(input, select, button)",
    "[type=submit]",
  );
  const firstRoll = draft?.rolls[0];

  return (
    <Form ref={within} class="table-order" onSubmit={() => commit()}>
      <header>
        <h2>
          {actor && `${actor}: `}
          {spoken(action.name)}
        </h2>
        <QuietButton onClick={() => choose(actor)}>Back</QuietButton>
      </header>
      {action.description && (
        <p class="table-about">
          <Sentence text={action.description} />
        </p>
      )}
      <div class="table-blanks">
        {fields.map((it) => (
          <Argument key={it.name} field={it} order={order} />
        ))}
        <Modifiers order={order} rolls={draft?.rolls ?? []} />
      </div>
      <ProblemView problem={query.problem.value} />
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
        <Submit class="primary table-action" aria-disabled={!line}>
          {spoken(action.name)}
        </Submit>
        {refusals.length > 0 && draft?.forced && (
          <Button onClick={() => commit(true)}>Do it anyway</Button>
        )}
        {firstRoll !== undefined && (
          <Button onClick={() => amend({ modifiers: [...order.modifiers, [firstRoll, ""]] })}>
            ± Modifier
          </Button>
        )}
        <code>{latest?.shown}</code>
      </footer>
    </Form>
  );
}
