// The battle in hand: the field, the orders that can be given, and the log.

import type { BattleStatus, Menu } from "bridge";
import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Task } from "../../engine/task";
import { ProblemView } from "../../parts/Blocks";
import { Button, useWindowEvent } from "../../parts/controls";
import { asking, cancel, hide, playing, standing } from "../../store/battle";
import { Arranging, brush } from "./Arranging";
import { isBusy, tableAction, useTableQuery } from "./asking";
import { CommandLine } from "./CommandLine";
import { Drafting } from "./Drafting";
import { close, dialog } from "./dialogs";
import { returnFocus } from "./focus";
import { Ending, Heading } from "./Heading";
import { Log, logIsOpen } from "./Log";
import { GeneralOrders, PieceOrders } from "./Orders";
import { askedOf, choose, chosenPiece, order } from "./order";
import { Pieces } from "./Pieces";
import { warmUpOdds } from "./Prospects";
import { sideToPassTo, usePlayerView } from "./playerView";
import { Asked } from "./Question";
import { TableMap } from "./TableMap";
import "./table.css";

function shortcuts(event: KeyboardEvent): void {
  if (dialog.peek() || event.defaultPrevented) return;
  if (event.key === "Escape") {
    if (isBusy()) tableAction.run(cancel);
    else choose(order.peek() ? chosenPiece.peek() : null);
  } else if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    document.querySelector<HTMLElement>(".table-command input")?.focus();
  }
}

function Playing({ now }: { now: BattleStatus }) {
  return (
    <div class="row">
      {now.computers_turn && <span>{now.status.turn?.side} is thinking…</span>}
      <progress aria-label="Playing" />
      <Button onClick={() => tableAction.run(cancel)}>Stop</Button>
    </div>
  );
}

function Dock(props: { now: BattleStatus; menu: Task<Menu>; children: ComponentChildren }) {
  const { now, menu, children } = props;
  return (
    <section class="sheet table-dock" aria-label="Orders" aria-busy={!isBusy() && menu.busy.value}>
      <Ending now={now} />
      <ProblemView problem={tableAction.problem.value ?? menu.problem.value} />
      {children}
    </section>
  );
}

function InHand({ now }: { now: BattleStatus }) {
  const [given, asked] = [order.value, asking.value];
  const menu = useTableQuery("orders.menu", {});
  const draft = useTableQuery("orders.draft", given && askedOf(given), given?.id);
  const pieces = now.status.sides.flatMap((side) => side.pieces);
  const piece = pieces.find((it) => it.name === chosenPiece.value)?.name;

  useWindowEvent("keydown", shortcuts);
  useEffect(() => close, []);
  useEffect(() => {
    if (menu.result.value && !now.hidden) warmUpOdds();
  }, [!menu.result.value]);
  useEffect(() => {
    if (asked) close();
    else if (!given && !piece) returnFocus();
  }, [asked, given, piece]);

  // It is drawn along with the pieces, which scroll by how much room it leaves them.
  function orders() {
    if (asked) return <Asked {...asked} />;
    if (playing.value) return <Playing now={now} />;
    if (brush.value) return <Arranging />;
    if (given) return <Drafting key={given.id} order={given} query={draft} now={now} />;
    if (piece) return <PieceOrders piece={piece} menu={menu.result.value} now={now} />;
    return <GeneralOrders menu={menu.result.value} now={now} />;
  }

  const idle = logIsOpen.value ? "log" : "field";
  const stress = asked || given || piece ? "orders" : idle;
  return (
    <div class={`table table-stress-${stress} ${now.map ? "table-mapped" : ""}`}>
      <Heading now={now} canEndPhase={menu.result.value?.can_end_phase ?? false} />
      {now.map && (
        <TableMap now={now} svg={now.map} menu={menu.result.value} draft={draft.result.value} />
      )}
      <Pieces now={now} menu={menu.result.value} draft={draft.result.value} />
      <Dock now={now} menu={menu}>
        {orders()}
      </Dock>
      <div class="sheet table-record">
        <Log now={now} />
        <CommandLine key={now.hidden} secret={now.hidden !== null} />
      </div>
      {!asked && dialog.value}
    </div>
  );
}

function PassOver({ side }: { side: string }) {
  return (
    <section class="sheet table-empty">
      <h1>Pass the screen to {side}</h1>
      <Button class="primary" onClick={() => tableAction.run(() => hide(null, side))}>
        Show {side}'s hand
      </Button>
    </section>
  );
}

export function Table() {
  const [now, asked, isFit] = [standing.value, asking.value, usePlayerView()];
  const next = !isBusy() && sideToPassTo();
  if (next) return <PassOver side={next} />;
  if (now)
    return isFit ? <InHand now={now} /> : <ProblemView problem={tableAction.problem.value} />;
  return (
    <section class="sheet table-empty">
      <h1>{asked ? "Before the battle" : "The table is bare"}</h1>
      {asked ? (
        <Asked {...asked} />
      ) : (
        <a class="button primary" href="#battles">
          Choose a battle
        </a>
      )}
    </section>
  );
}
