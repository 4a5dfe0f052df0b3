import { OpenFiles } from "../../parts/OpenFiles";
import { commandsText, useStoredBattles, whenText } from "../../parts/stored";
import { addressOf } from "../../shell/route";
import { catalogue } from "../../store/setup";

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

export function Chooser({ onOpen }: { onOpen: (files: File[]) => void }) {
  const stored = (useStoredBattles().battles ?? []).map((it) => ({
    name: it.name,
    title: it.summary?.title ?? it.name,
    about: whenText(it),
  }));
  const examples = catalogue.battles.map(([{ name, commands }, title]) => ({
    name,
    title,
    about: commandsText(commands),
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
