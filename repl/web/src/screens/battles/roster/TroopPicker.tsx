import type { PieceOptions, RosterPiece, Shelf } from "bridge";
import { useState } from "preact/hooks";
import { spoken } from "../../../parts/Battlefield";
import { Button, Dialog } from "../../../parts/controls";
import { Paste } from "./Paste";

const MOST_SHOWN = 60;

interface ShelfProps {
  shelf: Shelf;
  sought: string;
  onPick: (piece: RosterPiece) => void;
}

function ShelfView({ shelf, sought, onPick }: ShelfProps) {
  const matches = (name: string) => name.toLowerCase().includes(sought.trim().toLowerCase());
  const troops = shelf.troops.filter((it) => matches(it.name));
  const unfit = Object.entries(shelf.unfit).filter(([name]) => matches(name));
  if (troops.length === 0) return null;
  return (
    <section aria-label={shelf.title}>
      <h3>{shelf.title}</h3>
      <div class="battles-choices">
        {troops.slice(0, MOST_SHOWN).map(({ without, ...piece }) => (
          <Button key={piece.name} onClick={() => onPick(piece)}>
            {piece.name}{" "}
            {without.length > 0 && <small>without {without.map(spoken).join(", ")}</small>}
          </Button>
        ))}
      </div>
      {troops.length > MOST_SHOWN && <p>Search to find {troops.length - MOST_SHOWN} more.</p>}
      {unfit.length > 0 && (
        <details>
          <summary>{unfit.length} more that these rules cannot take</summary>
          {unfit.map(([name, reason]) => (
            <p key={name}>{`${name}: ${reason}`}</p>
          ))}
        </details>
      )}
    </section>
  );
}

interface Props {
  side: string;
  options: PieceOptions;
  onPick: (piece: RosterPiece) => void;
  onClose: () => void;
}

export function TroopPicker({ side, options, onPick, onClose }: Props) {
  const [sought, setSought] = useState("");
  const [pasting, setPasting] = useState(false);
  return (
    <Dialog title={`Add to ${side}`} onClose={onClose}>
      <div class="stack">
        <div class="row">
          {Object.keys(options.kinds).map((kind) => (
            <Button key={kind} onClick={() => onPick({ name: "", kind, fields: {} })}>
              New {spoken(kind)}
            </Button>
          ))}
          <Button onClick={() => setPasting(true)}>Paste stat blocks</Button>
        </div>
        {options.shelves.some((it) => it.troops.length) && (
          <input
            type="search"
            aria-label="Search the troops"
            placeholder="Search the troops"
            value={sought}
            onInput={(event) => setSought(event.currentTarget.value)}
          />
        )}
        {options.shelves.map((it) => (
          <ShelfView key={it.file} shelf={it} sought={sought} onPick={onPick} />
        ))}
      </div>
      {pasting && <Paste onClose={() => setPasting(false)} />}
    </Dialog>
  );
}
