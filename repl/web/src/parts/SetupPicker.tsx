import "./setup.css";
import { useEffect } from "preact/hooks";
import { files } from "../store/files";
import {
  chooseScenario,
  described,
  type FileInfo,
  houseRulesFor,
  own,
  setup,
  shipped,
} from "../store/setup";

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
  const toggle = (name: string) =>
    onChange(chosen.includes(name) ? chosen.filter((it) => it !== name) : [...chosen, name]);
  return (
    <fieldset class="setup-rules">
      <legend>House rules</legend>
      {rules.length === 0 && <p class="dim">This game has none yet.</p>}
      {rules.map(({ name, title, about }) => {
        const forced = !chosen.includes(name) && [...fixed, ...brought].includes(name);
        return (
          <label key={name}>
            <input
              type="checkbox"
              checked={forced || chosen.includes(name)}
              disabled={forced}
              onChange={() => toggle(name)}
            />
            <span>
              <strong>{title}</strong> {files.value.has(name) && <code>{name}</code>}
              <small>{about}</small>
            </span>
          </label>
        );
      })}
    </fieldset>
  );
}

const isScenario = (it: FileInfo) => it.sort === "scenario";

/** Chooses `setup.scenario`. If none is chosen yet, it takes the first. */
export function ScenarioSelect() {
  const { scenario } = setup.value;
  const ours = shipped.value.filter(isScenario);
  const yours = own.value.filter(isScenario);
  useEffect(() => {
    if (!scenario && ours[0]) setup.value = { ...setup.peek(), scenario: ours[0].name };
  }, [scenario]);
  return (
    <label class="field">
      Scenario
      <select
        value={scenario ?? ""}
        onChange={(event) => chooseScenario(event.currentTarget.value)}
      >
        {scenario && !described(scenario) && <option value={scenario}>{scenario}</option>}
        {yours.length > 0 && (
          <optgroup label="Your own">
            {yours.map((it) => (
              <option key={it.name} value={it.name}>
                {it.title} ({it.name})
              </option>
            ))}
          </optgroup>
        )}
        {[...new Set(ours.map((it) => it.game))].map((game) => (
          <optgroup key={game} label={game ?? ""}>
            {ours
              .filter((it) => it.game === game)
              .map((it) => (
                <option key={it.name} value={it.name}>
                  {it.title}
                </option>
              ))}
          </optgroup>
        ))}
      </select>
    </label>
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

/** Chooses `setup`: a scenario, and house rules for its game. */
export function SetupPicker() {
  return (
    <div class="stack">
      <ScenarioSelect />
      <SetupRules />
    </div>
  );
}
