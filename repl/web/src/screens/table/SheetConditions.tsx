// Gives and takes conditions: the game's own, or one made up on the spot.

import { useState } from "preact/hooks";
import { conditionText } from "../../parts/Battlefield";
import { correct } from "./asking";
import { Correction } from "./Correction";
import type { Part, PieceSheet } from "./offers";
import { ChoiceInput, TextInput } from "./ValueInput";

interface Props {
  name: string;
  sheet: PieceSheet;
}

const clause = (keyword: string, text: string, ...rest: string[]): Part[] =>
  text.trim() ? [[[keyword, text, ...rest].join(" ")]] : [];

function GiveCondition({ name, sheet }: Props) {
  const choices = Object.keys(sheet.known);
  const [known, setKnown] = useState(choices[0] ?? "");
  const [madeUp, setMadeUp] = useState("");
  const [changes, setChanges] = useState("");
  const [time, setTime] = useState("");
  const [clock, setClock] = useState(sheet.clocks[0] ?? "");
  const give = () =>
    correct(
      "give",
      [known || madeUp.trim()],
      [["to"]],
      [name],
      clause("for", time, clock),
      clause("with", known ? "" : changes),
    );
  return (
    <Correction onSubmit={give}>
      {choices.length > 0 && (
        <ChoiceInput
          label="Condition"
          choices={choices}
          blank="Make one up"
          value={known}
          onChange={setKnown}
        />
      )}
      {!known && <TextInput label="Called" value={madeUp} onChange={setMadeUp} />}
      {!known && (
        <TextInput
          label="Changes"
          blank="FIELD +2, FIELD -1"
          value={changes}
          onChange={setChanges}
        />
      )}
      {clock && <TextInput label="Lasts for" blank="until taken" value={time} onChange={setTime} />}
      {time && (
        <ChoiceInput label="Counted in" choices={sheet.clocks} value={clock} onChange={setClock} />
      )}
      <button type="submit">Give</button>
      {known && <p class="table-about">{sheet.known[known]}</p>}
    </Correction>
  );
}

export function SheetConditions({ name, sheet }: Props) {
  return (
    <div>
      {sheet.conditions.length > 0 && (
        <Correction onSubmit={(held) => correct("take", [held], [["from"]], [name])}>
          {sheet.conditions.map((it) => (
            <button type="submit" value={it.name}>
              End {conditionText(it)}
            </button>
          ))}
        </Correction>
      )}
      <details>
        <summary>Give a condition</summary>
        <GiveCondition name={name} sheet={sheet} />
      </details>
    </div>
  );
}
