import { useSignal } from "@preact/signals";
import { readyEngine } from "../../engine/engine";
import { ProblemView } from "../../parts/Blocks";
import { useTask } from "../../parts/task";
import { standing } from "../../store/battle";
import { files } from "../../store/files";
import { catalogue, described, type FileInfo, own, setup, shipped } from "../../store/setup";
import { createFile, editAddress, isEditable, readAddress } from "./ownFiles";

function Write() {
  const games = [...shipped.value, ...own.value].filter((it) => it.sort === "game");
  const picked = useSignal<string | null>(null);
  const likely = standing.value?.rules[0] ?? described(setup.value.scenario)?.game;
  const game = picked.value ?? (games.find((it) => it.title === likely) ?? games[0])?.name;
  const task = useTask();
  const begin = (name: string, call: string, given: object) => () =>
    task.run(async () => createFile(name, await readyEngine().call<string>(call, given)));
  return (
    <>
      <fieldset class="rules-write" disabled={task.busy.value}>
        <label class="field">
          Game
          <select
            value={game}
            onChange={(event) => {
              picked.value = event.currentTarget.value;
            }}
          >
            {games.map((it) => (
              <option key={it.name} value={it.name}>
                {files.value.has(it.name) ? `${it.title} (${it.name})` : it.title}
              </option>
            ))}
          </select>
        </label>
        <button
          type="button"
          class="primary"
          onClick={begin("my-house-rule.rules", "authoring.house_rule_starter", { game })}
        >
          Write a house rule
        </button>
        <span class="row">
          <button
            type="button"
            onClick={begin("my-scenario.yaml", "authoring.starter", { sort: "scenario" })}
          >
            New scenario
          </button>
          <button
            type="button"
            onClick={begin("my-game.rules", "authoring.starter", { sort: "game" })}
          >
            New game
          </button>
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
