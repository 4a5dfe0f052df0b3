import "./setup.css";
import type { FileInfo } from "bridge";
import { useEffect } from "preact/hooks";
import { files } from "../store/files";
import { chooseScenario, described, houseRulesFor, own, setup, shipped } from "../store/setup";
import { Field, Tick } from "./Field";

interface HouseRulesProps {
  /** The game's title. */
  game: string | null;
  /** Those that are in force whatever is chosen. */
  fixed?: string[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** A tick box for each house rule that fits. One that is chosen shows even if it does not. */
export function HouseRules({ game, fixed = [], chosen, onChange }: HouseRulesProps) {
  const fitting = houseRulesFor(game);
  const strays = chosen.filter((name) => !fitting.some((it) => it.name === name));
  const rules = [...fitting, ...strays.map((name) => ({ name, title: name, about: "" }))];
  const brought = chosen.flatMap(
    (name) => described(name)?.rules.filter((it) => it !== name) ?? [],
  );

  return (
    <fieldset class="setup-rules">
      <legend>House rules</legend>
      {rules.length === 0 && <p class="dim">This game has none yet.</p>}
      {rules.map(({ name, title, about }) => {
        const forced = !chosen.includes(name) && [...fixed, ...brought].includes(name);
        return (
          <Tick key={name} item={name} value={chosen} onChange={onChange} forced={forced}>
            <strong>{title}</strong> {files.value.has(name) && <code>{name}</code>}
            <small>{about}</small>
          </Tick>
        );
      })}
    </fieldset>
  );
}

interface GameProps {
  games: FileInfo[];
  value: string | undefined;
  onChange: (game: string) => void;
}

/** A file of the user's shows its name too, since a copy may have kept its original's title. */
const optionFor = ({ name, title }: FileInfo) => [
  name,
  files.value.has(name) ? `${title} (${name})` : title,
];

export const GameSelect = ({ games, ...rest }: GameProps) => (
  <Field label="Game" options={games.map(optionFor)} {...rest} />
);

const isScenario = (it: FileInfo) => it.sort === "scenario";

function Group({ label, scenarios }: { label: string; scenarios: FileInfo[] }) {
  const options = scenarios
    .map(optionFor)
    .map(([name, text]) => <option value={name}>{text}</option>);
  return options.length > 0 && <optgroup label={label}>{options}</optgroup>;
}

/** Chooses `setup.scenario`. If none is chosen yet, it takes the first. */
export function ScenarioSelect() {
  const { scenario } = setup.value;
  const ours = shipped.value.filter(isScenario);

  useEffect(() => {
    if (!scenario && ours[0]) setup.value = { ...setup.peek(), scenario: ours[0].name };
  }, [scenario]);
  return (
    <Field label="Scenario" value={scenario ?? ""} onChange={chooseScenario}>
      {scenario && !described(scenario) && <option value={scenario}>{scenario}</option>}
      <Group label="Your own" scenarios={own.value.filter(isScenario)} />
      {[...new Set(ours.map((it) => it.game))].map((game) => (
        <Group key={game} label={game ?? ""} scenarios={ours.filter((it) => it.game === game)} />
      ))}
    </Field>
  );
}

/** Chooses `setup.rules`. */
export function SetupRules() {
  const scenario = described(setup.value.scenario);
  return (
    <HouseRules
      game={scenario?.game ?? null}
      fixed={scenario?.rules}
      chosen={setup.value.rules}
      onChange={(rules) => {
        setup.value = { ...setup.peek(), rules };
      }}
    />
  );
}
