// The actions on offer: a piece's own, and those that are nobody's. Then how the table is run.

import type { BattleStatus, Menu, MenuAction } from "bridge";
import type { ComponentChildren } from "preact";
import { Stats, spoken } from "../../parts/Battlefield";
import { Button, Dialog, QuietButton } from "../../parts/controls";
import { battleName, give } from "../../store/battle";
import { STRENGTHS } from "../battles/Opponent";
import { playersAddress } from "../players/channel";
import { brush } from "./Arranging";
import { tableAction } from "./asking";
import { close, open } from "./dialogs";
import { useFocus } from "./focus";
import { begin, choose, commit, run } from "./order";
import { chooseView, isPassedOver } from "./playerView";
import { SheetDialog } from "./Sheet";
import { Hand, Hint } from "./Turn";

const actionsOf = (menu: Menu | null, names: string[] = []): MenuAction[] =>
  names.flatMap((name) => menu?.actions[name] ?? []);

interface ButtonsProps {
  actions: MenuAction[];
  actor?: string;
  look?: string;
  barred?: boolean;
}

function ActionButtons({ actions, actor, look = "", barred }: ButtonsProps) {
  const press = (action: MenuAction) => {
    close();
    const isAtOnce = action.instant && !barred;
    if (isAtOnce && !action.actor) return tableAction.run(() => give(action.name));
    begin(action, actor);
    if (isAtOnce && actor) commit();
  };
  return actions.map((it) => (
    <Button
      key={it.name}
      class={`table-action ${look}`}
      title={it.description}
      onClick={() => press(it)}
    >
      {spoken(it.name)}
    </Button>
  ));
}

/** Choosing one says why it is ruled out. */
function Barred({ actions, actor }: ButtonsProps) {
  if (!actions.length) return null;
  return (
    <details class="table-barred">
      <summary>Not allowed now ({actions.length})</summary>
      <div class="row">
        <ActionButtons actions={actions} actor={actor} barred />
      </div>
    </details>
  );
}

interface Props {
  menu: Menu | null;
  now: BattleStatus;
}

export function PieceOrders({ piece, menu, now }: Props & { piece: string }) {
  const own = menu?.pieces[piece];
  const allowed = actionsOf(menu, own?.allowed);
  const side = now.status.sides.find((it) => it.pieces.some(({ name }) => name === piece));
  const within = useFocus<HTMLDivElement>(`${piece} ${!own}`, ".table-actions button", "button");
  const fields = side?.pieces.find(({ name }) => name === piece)?.fields ?? {};
  return (
    <div ref={within} class="table-order">
      <header>
        <h2>{piece}</h2>
        {side?.name !== now.hidden && (
          <Button onClick={() => open(<SheetDialog group="piece" name={piece} />)}>Sheet</Button>
        )}
        <QuietButton onClick={() => choose(null)}>Back</QuietButton>
      </header>
      {now.map && <Stats fields={fields} />}
      <div class="row table-actions">
        <ActionButtons
          actions={allowed.filter((it) => !it.referee)}
          actor={piece}
          look="table-own"
        />
        <ActionButtons actions={allowed.filter((it) => it.referee)} actor={piece} />
        {own && !allowed.length && <span class="dim">It can do nothing now.</span>}
      </div>
      <Barred key={piece} actions={actionsOf(menu, own?.barred)} actor={piece} />
    </div>
  );
}

function arrangeTheMap(): void {
  close();
  brush.value = "pieces";
}

function RefereeDialog({ menu, now }: { menu: Menu; now: BattleStatus }) {
  return (
    <Dialog title="Referee" onClose={close}>
      <div class="row">
        <ActionButtons actions={actionsOf(menu, menu.referee.allowed)} />
        <Button onClick={() => open(<SheetDialog group="battle" name="battle" />)}>
          The battle's sheet
        </Button>
        {now.map && <Button onClick={arrangeTheMap}>Arrange the map</Button>}
      </div>
      <Barred actions={actionsOf(menu, [...menu.anyone.barred, ...menu.referee.barred])} />
    </Dialog>
  );
}

function Opener({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <Button aria-haspopup="dialog" onClick={() => open(children)}>
      {label}
    </Button>
  );
}

export function GeneralOrders({ menu, now }: Props) {
  const isOver = now.status.outcome !== null;
  const actions = isOver || now.computers_turn ? [] : actionsOf(menu, menu?.anyone.allowed);
  const { turn } = now.status;
  return (
    <div class="row table-general">
      {now.computers_turn && (
        <Button class="table-own" onClick={() => run("computer")}>
          Let {turn?.side} play
        </Button>
      )}
      {actions.map((it) =>
        it.is_card ? (
          <Hand key={it.name} action={it} />
        ) : (
          <ActionButtons actions={[it]} look="table-own" />
        ),
      )}
      {now.map && turn && !actions.length && !now.computers_turn && Boolean(menu?.ready.length) && (
        <p class="table-advice">
          Tap a piece with a green ring{menu?.can_end_phase && ", or Done"}.
        </p>
      )}
      {turn?.side && !now.computers_turn && !now.hidden && <Hint now={now} />}
      {menu?.has_tactic && !isOver && (
        <Opener label="Auto">
          <AutoDialog now={now} />
        </Opener>
      )}
      {menu && (
        <Opener label="Referee">
          <RefereeDialog menu={menu} now={now} />
        </Opener>
      )}
      <Opener label={now.dice === "auto" ? "Dice" : "Dice: real"}>
        <DiceDialog now={now} />
      </Opener>
      <Opener label={now.hidden === null ? "View" : "View: players'"}>
        <ViewDialog now={now} />
      </Opener>
    </div>
  );
}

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
          <Button
            aria-pressed={inForce}
            onClick={() => {
              close();
              take();
            }}
          >
            {label}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}

const sidesOf = (now: BattleStatus) => now.status.sides.map((it) => it.name);

function AutoDialog({ now }: { now: BattleStatus }) {
  const options = [
    { label: "Play a round", take: () => run("auto") },
    ...sidesOf(now).map((it) => ({ label: `Play for ${it}`, take: () => run("auto", it) })),
    { label: "Play to the end", take: () => run("auto", "to", "end") },
    ...(now.status.turn ? sidesOf(now) : []).flatMap((side) =>
      STRENGTHS.map(([it]) => ({
        label: `Computer takes ${side}: ${it}`,
        take: () => run("computer", side, ...(it === "normal" ? [] : [it])),
      })),
    ),
    ...(now.computer.length ? [{ label: "Computer off", take: () => run("computer", "off") }] : []),
  ];
  const about =
    "To play is to follow the game's own tactic, once. The computer keeps a side, and plays to win.";
  return <Options title="Auto" about={about} options={options} />;
}

function DiceDialog({ now }: { now: BattleStatus }) {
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

function ViewDialog({ now }: { now: BattleStatus }) {
  const options: Option[] = [null, ...sidesOf(now)].map((side) => ({
    label: side === null ? "Show everything" : `Hide the numbers of ${side}`,
    take: () => chooseView(side),
    inForce: side === now.hidden && !isPassedOver(),
  }));
  options.push(
    {
      label: "Pass the screen over at each turn",
      take: () => chooseView(null, true),
      inForce: isPassedOver(),
    },
    ...sidesOf(now).map((side) => ({
      label: `Open a second screen for ${side}`,
      take: () => window.open(playersAddress(battleName.value ?? "", side), "_blank", "noopener"),
    })),
  );
  const about =
    "The players' view keeps one side's numbers off this screen, with the working and the odds " +
    "that would give them away. The other screens, and Download, still have them.";
  return <Options title="View" about={about} options={options} />;
}
