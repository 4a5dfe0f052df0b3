import { sideColour } from "../../parts/Battlefield";
import { type FileInfo, gamesByScenarios, own } from "../../store/setup";

type OnChoose = (scenario: string) => void;

interface ShelfProps {
  title: string;
  about?: string;
  scenarios: FileInfo[];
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

export function Scenarios({ onChoose }: { onChoose: OnChoose }) {
  return (
    <section aria-labelledby="battles-start">
      <h2 id="battles-start">Start a battle</h2>
      <div class="battles-games">
        <Shelf
          title="Your own"
          scenarios={own.value.filter((it) => it.sort === "scenario")}
          withFiles
          onChoose={onChoose}
        />
        {gamesByScenarios.value.map(({ name, title, about, scenarios }) => (
          <Shelf key={name} title={title} about={about} scenarios={scenarios} onChoose={onChoose} />
        ))}
      </div>
    </section>
  );
}
