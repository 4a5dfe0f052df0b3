// The actions on offer: a piece's own, and those that are nobody's.

import type { ComponentChildren } from "preact";
import { spoken } from "../../parts/Battlefield";
import { Dialog } from "../../parts/Dialog";
import { give } from "../../store/battle";
import type { BattleStatus } from "../../store/standing";
import { attempt } from "./asking";
import { close, open } from "./dialogs";
import { useFocus } from "./focus";
import type { Menu, MenuAction } from "./offers";
import { begin, choose } from "./order";
import { warmOdds } from "./Prospects";
import { AutoDialog, DiceDialog, ViewDialog } from "./Settings";
import { SheetDialog } from "./Sheet";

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
    if (action.instant && !barred) attempt(() => give(action.name));
    else begin(action, actor);
  };
  return (
    <>
      {actions.map((it) => (
        <button
          key={it.name}
          type="button"
          class={`table-action ${look}`}
          title={it.description}
          onClick={() => press(it)}
        >
          {spoken(it.name)}
        </button>
      ))}
    </>
  );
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
  if (!now.hidden) warmOdds();
  return (
    <div ref={within} class="table-order">
      <header>
        <h2>{piece}</h2>
        {side?.name !== now.hidden && (
          <button type="button" onClick={() => open(<SheetDialog group="piece" name={piece} />)}>
            Sheet
          </button>
        )}
        <button type="button" class="quiet" onClick={() => choose(null)}>
          Done
        </button>
      </header>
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

function RefereeDialog({ menu }: { menu: Menu }) {
  return (
    <Dialog title="Referee" onClose={close}>
      <div class="row">
        <ActionButtons actions={actionsOf(menu, menu.referee.allowed)} />
        <button type="button" onClick={() => open(<SheetDialog group="battle" name="battle" />)}>
          The battle's sheet
        </button>
      </div>
      <Barred actions={actionsOf(menu, [...menu.anyone.barred, ...menu.referee.barred])} />
    </Dialog>
  );
}

function Opener({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <button type="button" aria-haspopup="dialog" onClick={() => open(children)}>
      {label}
    </button>
  );
}

export function GeneralOrders({ menu, now }: Props) {
  const isOver = now.status.outcome !== null;
  return (
    <div class="row table-general">
      {!isOver && (
        <ActionButtons actions={actionsOf(menu, menu?.anyone.allowed)} look="table-own" />
      )}
      {menu?.has_tactic && !isOver && (
        <Opener label="Auto">
          <AutoDialog now={now} />
        </Opener>
      )}
      {menu && (
        <Opener label="Referee">
          <RefereeDialog menu={menu} />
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
