import { signal } from "@preact/signals";
import type { AdviceResponse } from "bridge";
import { Submit } from "../../parts/controls";
import { boundTo, Field } from "../../parts/Field";
import { standing } from "../../store/battle";
import { Shares } from "./Bars";
import { StudyPane } from "./Outcome";
import { StudyTask } from "./studying";
import { BattleInHand, NoBattle, topicOf } from "./subject";

export const advising = new StudyTask<AdviceResponse>();
const wanted = signal("");

function Ranking({ result: advice }: { result: AdviceResponse }) {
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
  const name = (piece ?? pieces[0])?.name;
  const start = () =>
    advising.start("study.advise", topicOf("battle"), { piece: name ?? "" }, null);
  return (
    <StudyPane
      title="What now?"
      onSubmit={start}
      task={advising}
      View={Ranking}
      invitation="Try each thing that a piece could do now, and rank them by how often its side then wins."
    >
      <BattleInHand />
      <Field label="Piece" {...boundTo(wanted)} value={name}>
        {sides.map((side) => (
          <optgroup key={side.name} label={side.name}>
            {side.pieces.map(({ name }) => (
              <option value={name}>{name}</option>
            ))}
          </optgroup>
        ))}
      </Field>
      <Submit disabled={!name}>Advise</Submit>
    </StudyPane>
  );
}
