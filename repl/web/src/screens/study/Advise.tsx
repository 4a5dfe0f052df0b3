import { signal } from "@preact/signals";
import { standing } from "../../store/battle";
import { Shares } from "./Bars";
import { Invitation, Select, StudyPane, Submit } from "./controls";
import { Job } from "./job";
import { Outcome } from "./Outcome";
import type { AdviceResult } from "./results";
import { about, BattleInHand, NoBattle } from "./subject";

export const advising = new Job<AdviceResult>();
const wanted = signal("");

function Ranking({ advice }: { advice: AdviceResult }) {
  if (!advice.ranking.length) return null;
  const rows = advice.ranking.map(({ command, share, tied }) => ({
    label: (
      <>
        {command} {tied && <span class="study-tag yellow">tied</span>}
      </>
    ),
    side: advice.side,
    share,
  }));
  const label = <span class="dim">(none of these)</span>;
  const none = advice.without ? [{ label, side: null, share: advice.without }] : [];
  const all = [...rows, ...none];
  return <Shares caption="Choices, best first" columns={["Command", "Wins"]} rows={all} />;
}

export function Advise() {
  const sides = standing.value?.status.sides;
  if (!sides) return <NoBattle>Advice is for a piece of the battle in hand.</NoBattle>;
  const pieces = sides.flatMap((it) => it.pieces);
  const piece = pieces.find((it) => it.name === wanted.value) ?? pieces.find((it) => it.survives);
  const given = { piece: (piece ?? pieces[0])?.name };
  const start = () =>
    advising.start(() => about("battle", { call: "study.advise", given, battles: null }));
  const fields = (
    <>
      <BattleInHand />
      <Select label="Piece" chosen={given.piece} into={wanted}>
        {sides.map((side) => (
          <optgroup key={side.name} label={side.name}>
            {side.pieces.map(({ name }) => (
              <option key={name} value={name}>
                {name}
              </option>
            ))}
          </optgroup>
        ))}
      </Select>
      <Submit label="Advise" disabled={!given.piece} />
    </>
  );
  const invitation = (
    <Invitation>
      Try each thing that a piece could do now, and rank them by how often its side then wins.
    </Invitation>
  );
  return (
    <StudyPane title="What now?" onSubmit={start} fields={fields}>
      <Outcome job={advising} heading={(it) => it.heading} invitation={invitation}>
        {(advice) => <Ranking advice={advice} />}
      </Outcome>
    </StudyPane>
  );
}
