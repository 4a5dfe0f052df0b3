import { signal } from "@preact/signals";
import type { BalanceResponse, Owner, StudyChoices } from "bridge";
import { ProblemView } from "../../parts/Blocks";
import { Submit } from "../../parts/controls";
import { boundTo, Field } from "../../parts/Field";
import { Curve } from "./Curve";
import { SeedField, seed, Typed } from "./controls";
import { StudyPane } from "./Outcome";
import { StudyTask } from "./studying";
import { SetupFields, topicOf, useChoices } from "./subject";

export const balancing = new StudyTask<BalanceResponse>();
const wanted = { owner: signal(""), field: signal(""), side: signal("") };
const target = signal("50");
const battles = signal("");

/** A side may have the name of a piece. */
const keyOf = (owner: Owner) => `${owner.group} ${owner.name}`;

const numbersOf = (owner: Owner | undefined) => Object.entries(owner?.numbers ?? {});

/** Of the numbers that a piece is given, this is the likeliest to be its strength. */
const largestOf = (owner: Owner | undefined) =>
  numbersOf(owner).sort((a, b) => (Number(b[1]) || 0) - (Number(a[1]) || 0))[0]?.[0];

/** What was last picked, as far as this scenario has it. */
function picked(choices: StudyChoices | null) {
  const [owners, sides] = [choices?.owners.filter((it) => numbersOf(it).length), choices?.sides];
  const owner = owners?.find((it) => keyOf(it) === wanted.owner.value) ?? owners?.[0];
  const fields = numbersOf(owner).map(([name]) => name);
  const field = fields.find((it) => it === wanted.field.value) ?? largestOf(owner);
  const side = sides?.find((it) => it === wanted.side.value) ?? owner?.side ?? sides?.[0];
  return { owners, sides, owner, field, side };
}

type Picked = ReturnType<typeof picked>;

function start({ owner, field, side = "" }: Picked) {
  const effort = { target: target.value, battles: battles.value, seed: seed.value };
  const given = { field: `${owner?.name}.${field}`, side, ...effort };
  balancing.start("study.balance", topicOf("setup"), given, null);
}

function NumberFields({ owners = [], sides = [], owner, field, side }: Picked) {
  const named = owners.map((it) => [
    keyOf(it),
    it.name + (it.group === "side" ? " (the side)" : ""),
  ]);
  const numbers = numbersOf(owner).map(([it, given]) => [it, given ? `${it} (${given})` : it]);
  return (
    <div class="study-pair">
      <Field
        label="Piece"
        options={named}
        {...boundTo(wanted.owner)}
        value={owner && keyOf(owner)}
      />
      <Field label="Its number" options={numbers} {...boundTo(wanted.field)} value={field} />
      <Field label="So that this side" options={sides} {...boundTo(wanted.side)} value={side} />
      <Typed label="Wins this often (%)" value={target} sort="decimal" />
      <Typed label="Battles" value={battles} blank="up to 20,000" />
      <SeedField />
    </div>
  );
}

export function Balance() {
  const listing = useChoices("setup");
  const choice = picked(listing.result.value);

  return (
    <StudyPane
      title="What makes it fair?"
      onSubmit={() => start(choice)}
      task={balancing}
      View={Curve}
      invitation="Pick one of a piece's numbers, and Pennon finds the value of it that makes a scenario as hard as you want."
    >
      <SetupFields />
      <ProblemView problem={listing.problem.value} />
      <NumberFields {...choice} />
      <Submit disabled={!choice.field}>Balance</Submit>
    </StudyPane>
  );
}
