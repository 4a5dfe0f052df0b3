// `#replay/NAME` shows a battle that is stored or that ships, and `#replay` the one in hand.

import "./replay.css";
import { useEffect } from "preact/hooks";
import { sideEngine } from "../../engine/engine";
import { useAction } from "../../engine/task";
import { ProblemView } from "../../parts/Blocks";
import { OpenFiles } from "../../parts/controls";
import { useStoredBattles, whenText } from "../../parts/stored";
import { addressOf, goTo, route, unescaped } from "../../shell/route";
import { battleData } from "../../store/battle";
import { files, sameBytes } from "../../store/files";
import { readBattleFile } from "../../store/opening";
import { catalogue } from "../../store/setup";
import { latest, place, type Source, view, viewing } from "./replaying";
import { Viewer } from "./Viewer";

interface Listed {
  name: string;
  title: string;
  about: string;
}

function Shelf({ title, battles }: { title: string; battles: Listed[] }) {
  if (battles.length === 0) return null;
  return (
    <section class="sheet" aria-label={title}>
      <h2>{title}</h2>
      <div class="replay-shelf">
        {battles.map((it) => (
          <a key={it.name} class="button" href={addressOf("replay", it.name)}>
            {it.title} <small>{`${it.name} · ${it.about}`}</small>
          </a>
        ))}
      </div>
    </section>
  );
}

function Chooser({ onOpen }: { onOpen: (files: File[]) => void }) {
  const stored = (useStoredBattles().battles ?? []).map((it) => ({
    name: it.name,
    title: it.summary?.title ?? it.name,
    about: whenText(it),
  }));
  const examples = catalogue.battles.map(({ name, title, description }) => ({
    name,
    title,
    about: description,
  }));
  return (
    <div class="stack">
      <section class="sheet">
        <h1>Replay a battle</h1>
        <p>
          Step through it, play on from any point, or see how the same dice would have fallen out
          under other rules. The files are the same as the command line's.
        </p>
        <OpenFiles label="Open a .battle file" onOpen={onOpen} />
      </section>
      <Shelf title="Your battles" battles={stored} />
      <Shelf title="Examples" battles={examples} />
    </div>
  );
}

async function sourceAt(address: string): Promise<Source> {
  const name = unescaped(address);
  const ships = catalogue.battles.some((it) => it.name === name);
  return ships ? { name, data: null } : { name, data: await battleData(name), isStored: true };
}

const isSame = (a: Source, b: Source) =>
  a.isStored === b.isStored && (a.data && b.data ? sameBytes(a.data, b.data) : a.data === b.data);

/** Since it was last shown, the battle may have gone on, or a what-if's rules have been edited. */
async function show(address: string): Promise<void> {
  const now = viewing.peek();
  const source = address ? await sourceAt(address) : now && (await latest(now.source));
  if (!source) return;
  if (now?.source.name !== source.name) {
    viewing.value = null;
    await view(source);
  } else if (!isSame(now.source, source) || now.ownFiles !== files.peek()) {
    await view(source, now.wanted.rules, place.peek());
  }
}

export function Replay() {
  const { busy, problem, run } = useAction();
  const { detail } = route.value;
  useEffect(() => {
    run(() => show(detail));
  }, [detail]);

  const open = ([file]: File[]) =>
    run(async () => {
      if (file) await view(await readBattleFile(file));
      goTo("replay");
    });
  const close = () => {
    viewing.value = problem.value = null;
    goTo("replay");
  };

  const now = viewing.value;
  return (
    <div class="replay">
      <ProblemView problem={problem.value} />
      {now && <Viewer viewing={now} onClose={close} />}
      {!now && busy.value && (
        <label class="sheet loading">
          Replaying the battle…
          <progress value={sideEngine.loaded.value < 1 ? sideEngine.loaded.value : undefined} />
        </label>
      )}
      {!now && !busy.value && <Chooser onOpen={open} />}
    </div>
  );
}
