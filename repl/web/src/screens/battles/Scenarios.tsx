import { sideColour } from "../../parts/Field";
import { type Description, own, shipped } from "../../store/setup";

type OnChoose = (scenario: string) => void;

interface ShelfProps {
  title: string;
  about?: string;
  scenarios: Description[];
  /** The user's own may share a title, and be for any game. */
  withFiles?: boolean;
  onChoose: OnChoose;
}

function Shelf({ title, about, scenarios, withFiles, onChoose }: ShelfProps) {
  if (scenarios.length === 0) return null;
  return (
    <div class={withFiles ? "sheet battles-game battles-own" : "sheet battles-game"}>
      <h3>{title}</h3>
      {about && <p class="dim">{about}</p>}
      <div class="battles-choices">
        {scenarios.map((it) => (
          <button key={it.name} type="button" onClick={() => onChoose(it.name)}>
            <strong>{it.title}</strong>{" "}
            <small>
              {it.sides.map((side, index) => (
                <span class="battles-side" style={sideColour(index)}>
                  {side}{" "}
                </span>
              ))}
            </small>
            {withFiles && <small>{[it.name, it.game].filter(Boolean).join(" · ")}</small>}
          </button>
        ))}
      </div>
    </div>
  );
}

const isScenario = (it: Description) => it.sort === "scenario";

/** The user's own come first, and then the games with the most to play. */
export function Scenarios({ onChoose }: { onChoose: OnChoose }) {
  const all = shipped.value;
  const games = all
    .filter((it) => it.sort === "game")
    .map((it) => ({ ...it, scenarios: all.filter((s) => isScenario(s) && s.game === it.title) }))
    .sort((a, b) => b.scenarios.length - a.scenarios.length);
  return (
    <section aria-labelledby="battles-start">
      <h2 id="battles-start">Start a battle</h2>
      <div class="battles-games">
        <Shelf
          title="Your own"
          scenarios={own.value.filter(isScenario)}
          withFiles
          onChoose={onChoose}
        />
        {games.map(({ name, title, about, scenarios }) => (
          <Shelf key={name} title={title} about={about} scenarios={scenarios} onChoose={onChoose} />
        ))}
      </div>
    </section>
  );
}
