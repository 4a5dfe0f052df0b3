import type { FileInfo } from "bridge";
import { useState } from "preact/hooks";
import { readyEngine } from "../../engine/engine";
import { useAction } from "../../engine/task";
import { ProblemView } from "../../parts/Blocks";
import { Button, PrimaryButton } from "../../parts/controls";
import { GameSelect } from "../../parts/SetupPicker";
import { standing } from "../../store/battle";
import { files } from "../../store/files";
import { catalogue, described, own, setup, shipped } from "../../store/setup";
import { createFile, editAddress, isEditable, readAddress } from "./ownFiles";

function Write() {
  const games = [...shipped.value, ...own.value].filter((it) => it.sort === "game");
  const [picked, pick] = useState<string | null>(null);
  const likely = standing.value?.rules[0] ?? described(setup.value.scenario)?.game;
  const game = picked ?? (games.find((it) => it.title === likely) ?? games[0])?.name;
  const task = useAction();
  const begin = (name: string, text: () => Promise<string>) => () =>
    task.run(async () => createFile(name, await text()));
  const starter = (sort: string) => () => readyEngine().call("authoring.starter", { sort });
  const houseRule = () => readyEngine().call("authoring.house_rule_starter", { game: game ?? "" });
  return (
    <>
      <fieldset class="rules-write" disabled={task.busy.value}>
        <GameSelect games={games} value={game} onChange={pick} />
        <PrimaryButton onClick={begin("my-house-rule.rules", houseRule)}>
          Write a house rule
        </PrimaryButton>
        <span class="row">
          <Button onClick={begin("my-scenario.yaml", starter("scenario"))}>New scenario</Button>
          <Button onClick={begin("my-game.rules", starter("game"))}>New game</Button>
        </span>
      </fieldset>
      <ProblemView problem={task.problem.value} />
    </>
  );
}

function OwnFile({ name }: { name: string }) {
  const { title = name, sort = "", game = null } = described(name) ?? {};
  return (
    <li>
      <a href={editAddress(name)}>
        <strong>{title}</strong>
        <small>{game && sort !== "game" ? `${sort} for ${game}` : sort}</small>
        <code>{name}</code>
      </a>
    </li>
  );
}

export function OwnFileList() {
  const names = [...files.value.keys()].filter(isEditable).sort();
  return (
    <section class="sheet rules-wide">
      <h1>Your own rules</h1>
      <Write />
      {names.length > 0 && (
        <ul class="rules-files" aria-label="Your files">
          {names.map((name) => (
            <OwnFile key={name} name={name} />
          ))}
        </ul>
      )}
      <p class="dim rules-footnote">
        They are kept in this browser. To add a file that you have, <a href="#battles">open it</a>.
      </p>
    </section>
  );
}

function Links({ to }: { to: FileInfo[] }) {
  return (
    <ul class="rules-links">
      {to.map((it) => (
        <li key={it.name}>
          <a href={readAddress(it.name)} title={it.about}>
            {it.title}
          </a>
        </li>
      ))}
    </ul>
  );
}

export function ShippedFileList() {
  const all = catalogue.described;
  const houseRules = (game: string | null) =>
    all.filter((it) => it.sort === "house rule" && it.game === game);
  return (
    <section class="sheet" aria-labelledby="rules-shipped">
      <h2 id="rules-shipped">Read the rules that ship</h2>
      <p class="dim">Each is a text like your own, which you can copy and change.</p>
      {all
        .filter((it) => it.sort === "game")
        .map((game) => (
          <div class="rules-game" key={game.name}>
            <h3>
              <a href={readAddress(game.name)}>{game.title}</a>
            </h3>
            <p>{game.about}</p>
            <Links to={houseRules(game.title)} />
          </div>
        ))}
      <Links to={houseRules(null)} />
    </section>
  );
}
