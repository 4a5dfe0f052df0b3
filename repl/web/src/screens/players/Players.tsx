// The battle as one side may know it, for a second window or a television.

import type { PlayersScene } from "bridge";
import { useEffect, useState } from "preact/hooks";
import { Battlefield, Headline, outcomeText } from "../../parts/Battlefield";
import { Blocks } from "../../parts/Blocks";
import { Board } from "../../parts/Board";
import { follow } from "./channel";
import "./players.css";

export function Players({ battle, side }: { battle: string; side: string }) {
  const [scene, show] = useState<PlayersScene | null>(null);
  useEffect(() => follow(battle, side, show), [battle, side]);
  if (!scene) {
    return (
      <main>
        <p class="sheet loading" role="status">
          Waiting for the table. Keep {battle} open in another window of this browser.
        </p>
      </main>
    );
  }
  const { status, map, gauges, entries } = scene;
  return (
    <main class="players">
      <header>
        <h1>{status.title}</h1>
        <p>{status.outcome ? outcomeText(status.outcome) : <Headline status={status} />}</p>
      </header>
      {map && <Board svg={map} gauges={gauges} />}
      <Battlefield status={status} gauges={gauges} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <section class="sheet" aria-label="The story" tabIndex={0}>
        {entries.toReversed().map((it) => (
          <article>
            <code>{it.typed}</code>
            <Blocks blocks={it.blocks} />
          </article>
        ))}
      </section>
    </main>
  );
}
