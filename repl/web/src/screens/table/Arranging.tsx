// Painting the map and placing its pieces by hand. Each tap is a `set`, so it can be undone.

import { effect, signal } from "@preact/signals";
import { tableEngine } from "../../engine/engine";
import { spoken } from "../../parts/Battlefield";
import { Button, QuietButton } from "../../parts/controls";
import { battleName } from "../../store/battle";
import { freeName } from "../../store/files";
import { giveBuiltIn, tableAction, useTableQuery } from "./asking";
import { choose, chosenPiece, run } from "./order";

/** A field of places and its value; or "pieces"; or null, while the game is being played. */
export const brush = signal<[field: string, value: string] | "pieces" | null>(null);

effect(() => {
  battleName.value;
  brush.value = null;
});

const set = (owner: string, field: string, value: string) =>
  giveBuiltIn("set", [owner, ["."], field], [value]);

export function arrange(place: string, tapped: string | null): void {
  const [held, piece] = [brush.peek(), chosenPiece.peek()];
  if (Array.isArray(held)) tableAction.run(() => set(place, ...held));
  else if (piece && tapped !== piece) {
    choose(null);
    tableAction.run(async () => {
      const { stands_at } = await tableEngine.call("board.arranging", {});
      await set(piece, stands_at[piece] ?? "", place);
    });
  } else choose(piece ? null : tapped);
}

export function Arranging() {
  const brushes = useTableQuery("board.arranging", {}).result.value?.brushes ?? [];
  const holding = (it: typeof brush.value) => ({
    "aria-pressed": `${brush.value}` === `${it}`,
    onClick: () => {
      choose(null);
      brush.value = it;
    },
  });
  return (
    <div class="table-order">
      <header>
        <h2>
          {brush.value === "pieces" ? "Tap a piece, and then a place" : "Tap places to paint"}
        </h2>
        <QuietButton {...holding(null)}>Back</QuietButton>
      </header>
      <div class="row">
        <Button {...holding("pieces")}>Move pieces</Button>
        {brushes.map((it) => (
          <Button {...holding(it)}>{spoken(it.join(" "))}</Button>
        ))}
        <Button class="table-own" onClick={() => run("export", freeName("my-map.yaml"))}>
          Save as a scenario
        </Button>
      </div>
    </div>
  );
}
