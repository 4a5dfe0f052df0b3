// How the table is run: who plays, who rolls, and who may see.

import { Dialog } from "../../parts/Dialog";
import type { BattleStatus } from "../../store/standing";
import { close } from "./dialogs";
import { run } from "./order";
import { hideSide } from "./playerView";

interface Option {
  label: string;
  take: () => void;
  inForce?: boolean;
}

function Options({ title, about, options }: { title: string; about: string; options: Option[] }) {
  return (
    <Dialog title={title} onClose={close}>
      <p class="dim">{about}</p>
      <div class="table-options">
        {options.map(({ label, take, inForce }) => (
          <button
            type="button"
            aria-pressed={inForce}
            onClick={() => {
              close();
              take();
            }}
          >
            {label}
          </button>
        ))}
      </div>
    </Dialog>
  );
}

const sidesOf = (now: BattleStatus) => now.status.sides.map((it) => it.name);

export function AutoDialog({ now }: { now: BattleStatus }) {
  const options = [
    { label: "Play a round", take: () => run("auto") },
    ...sidesOf(now).map((it) => ({ label: `Play for ${it}`, take: () => run("auto", it) })),
    { label: "Play to the end", take: () => run("auto", "to", "end") },
  ];
  const about = "The game's own tactic gives the orders. Each can be undone.";
  return <Options title="Auto" about={about} options={options} />;
}

export function DiceDialog({ now }: { now: BattleStatus }) {
  const mode = (label: string, ...words: string[]) => ({
    label,
    take: () => run("dice", ...words),
    inForce: now.dice === words.join(" "),
  });
  const options = [
    mode("Roll for me", "auto"),
    mode("Ask for every roll", "ask"),
    ...sidesOf(now).map((it) => mode(`Ask only for ${it}`, "ask", it)),
  ];
  const about = "With real dice, you are asked for one roll at a time.";
  return <Options title="Dice" about={about} options={options} />;
}

export function ViewDialog({ now }: { now: BattleStatus }) {
  const options = [null, ...sidesOf(now)].map((side) => ({
    label: side === null ? "Show everything" : `Hide the numbers of ${side}`,
    take: () => hideSide(side),
    inForce: side === now.hidden,
  }));
  const about =
    "The players' view keeps one side's numbers off this screen, with the working and the odds " +
    "that would give them away. The other screens, and Download, still have them.";
  return <Options title="View" about={about} options={options} />;
}
