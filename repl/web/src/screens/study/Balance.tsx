import { signal } from "@preact/signals";
import { ProblemView } from "../../parts/Blocks";
import { useChoices } from "./asking";
import { Curve } from "./Curve";
import { Field, Invitation, Select, StudyPane, Submit } from "./controls";
import { SeedField, seed } from "./effort";
import { Job } from "./job";
import { Outcome } from "./Outcome";
import type { BalanceResult, Choices, Owner } from "./results";
import { about, SetupFields } from "./subject";

export const balancing = new Job<BalanceResult>();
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
function picked(choices: Choices | undefined) {
  const [owners, sides] = [choices?.owners.filter((it) => numbersOf(it).length), choices?.sides];
  const owner = owners?.find((it) => keyOf(it) === wanted.owner.value) ?? owners?.[0];
  const fields = numbersOf(owner).map(([name]) => name);
  const field = fields.find((it) => it === wanted.field.value) ?? largestOf(owner);
  const side = sides?.find((it) => it === wanted.side.value) ?? owner?.side ?? sides?.[0];
  return { owners, sides, owner, field, side };
}

type Picked = ReturnType<typeof picked>;

function request({ owner, field, side }: Picked) {
  const effort = { target: target.value, battles: battles.value, seed: seed.value };
  const given = { field: `${owner?.name}.${field}`, side, ...effort };
  return about("setup", { call: "study.balance", given, battles: null });
}

function NumberFields({ owners, sides, owner, field, side }: Picked) {
  return (
    <div class="study-pair">
      <Select label="Piece" chosen={owner && keyOf(owner)} into={wanted.owner}>
        {owners?.map((it) => (
          <option key={keyOf(it)} value={keyOf(it)}>
            {it.group === "side" ? `${it.name} (the side)` : it.name}
          </option>
        ))}
      </Select>
      <Select label="Its number" chosen={field} into={wanted.field}>
        {numbersOf(owner).map(([name, given]) => (
          <option key={name} value={name}>
            {given === null ? name : `${name} (${given})`}
          </option>
        ))}
      </Select>
      <Select label="So that this side" chosen={side} into={wanted.side}>
        {sides?.map((it) => (
          <option key={it} value={it}>
            {it}
          </option>
        ))}
      </Select>
      <Field label="Wins this often (%)" value={target} sort="decimal" />
      <Field label="Battles" value={battles} blank="up to 20,000" />
      <SeedField />
    </div>
  );
}

export function Balance() {
  const listing = useChoices("setup");
  const choice = picked(listing.result.value?.value);
  const fields = (
    <>
      <SetupFields />
      <ProblemView problem={listing.problem.value} />
      <NumberFields {...choice} />
      <Submit label="Balance" disabled={!choice.field} />
    </>
  );
  const invitation = (
    <Invitation>
      Pick one of a piece's numbers, and Pennon finds the value of it that makes a scenario as hard
      as you want.
    </Invitation>
  );
  const start = () => balancing.start(() => request(choice));
  return (
    <StudyPane title="What makes it fair?" onSubmit={start} fields={fields}>
      <Outcome job={balancing} heading={(it) => it.heading} invitation={invitation}>
        {(result) => <Curve result={result} />}
      </Outcome>
    </StudyPane>
  );
}
