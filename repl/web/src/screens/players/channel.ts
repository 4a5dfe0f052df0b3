// How a players' screen follows the table. It has no engine, and is sent only what its side may know.

import { effect } from "@preact/signals";
import type { PlayersScene } from "bridge";
import { tableEngine } from "../../engine/engine";
import { battleName, standing } from "../../store/battle";

const channelFor = (battle: string, side: string) =>
  new BroadcastChannel(`pennon players ${JSON.stringify([battle, side])}`);

export const playersAddress = (battle: string, side: string): string =>
  `#players/${encodeURIComponent(battle)}/${encodeURIComponent(side)}`;

/** For the players' window. It asks at first, and whenever a table calls for who is there. */
export function follow(battle: string, side: string, show: (scene: PlayersScene) => void) {
  const channel = channelFor(battle, side);
  channel.onmessage = ({ data }) =>
    data === "who" ? channel.postMessage("here") : data.status && show(data);
  channel.postMessage("here");
  return () => channel.close();
}

/** For the window that has the battle. */
export function serveScreens(): void {
  effect(() => {
    const [battle, now] = [battleName.value, standing.value];
    if (!battle || !now) return;
    let isCurrent = true;
    const channels = now.status.sides.map(({ name: side }) => {
      const channel = channelFor(battle, side);
      channel.onmessage = async ({ data }) => {
        const scene =
          data === "here" && (await tableEngine.call("battle.seen_by", { side }).catch(() => null));
        if (scene && isCurrent) channel.postMessage(scene);
      };
      channel.postMessage("who");
      return channel;
    });
    return () => {
      isCurrent = false;
      for (const it of channels) it.close();
    };
  });
}
