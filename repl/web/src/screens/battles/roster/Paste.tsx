// Reads stat blocks, and shows what it made of them before they become a troop file.

import { useState } from "preact/hooks";
import { Stats } from "../../../parts/Battlefield";
import { ProblemView } from "../../../parts/Blocks";
import { Dialog } from "../../../parts/Dialog";
import { useTask } from "../../../parts/task";
import { saveNewFile } from "../../../store/files";
import { catalogue, own } from "../../../store/setup";
import { rules } from "./draft";
import { type Pasted, paste } from "./muster";

function Review({ pasted }: { pasted: Pasted }) {
  const { shelf, reader, rules } = pasted;
  const skipped = Object.entries({ ...pasted.skipped, ...shelf?.unfit });
  const assumed = new Map(Object.entries(pasted.assumed));
  return (
    <div role="status">
      <p>
        Read as <b>{reader}</b>
        {rules.length > 0 && `, for ${rules.join(" with ")}`}.
        {!shelf?.troops.length && " The rules that you have chosen can take none of them."}
      </p>
      <ul class="battles-list">
        {shelf?.troops.map(({ name, fields, without }) => (
          <li key={name}>
            <div>
              <strong>{name}</strong> <Stats fields={fields} />
              <small>{assumed.get(name)?.join("; ")}</small>
              {without.length > 0 && <small>These rules have no {without.join(" or ")}.</small>}
            </div>
          </li>
        ))}
        {skipped.map(([name, reason]) => (
          <li key={name}>
            <div>
              <strong class="red">{name} is skipped</strong> <small>{reason}</small>
            </div>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Paste({ onClose }: { onClose: () => void }) {
  const { busy, problem, run } = useTask();
  const [asked, setAsked] = useState({ text: "", reader: "" });
  const [answer, setAnswer] = useState<{ to: typeof asked; pasted: Pasted } | null>(null);
  const pasted = answer?.to === asked ? answer.pasted : null;
  const readers = [
    ["", "Whichever fits"],
    ...own.value.filter((it) => it.sort === "reader").map(({ name }) => [name, name]),
    ...catalogue.readers.map((it) => [it.name, `${it.name}: ${it.description}`]),
    ["fields", "fields: A sheet with columns named after this game's fields"],
  ];

  const submit = (event: Event) => {
    event.preventDefault();
    run(async () => {
      if (pasted?.shelf?.troops.length) await saveNewFile("pasted.yaml", pasted.text).then(onClose);
      else
        setAnswer({
          to: asked,
          pasted: await paste(asked.text, asked.reader || null, rules.value),
        });
    });
  };

  return (
    <Dialog title="Paste stat blocks" onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <label class="field">
          Stat blocks from a book, or rows from a spreadsheet
          <textarea
            required
            rows={6}
            spellcheck={false}
            value={asked.text}
            onInput={(event) => setAsked({ ...asked, text: event.currentTarget.value })}
          />
        </label>
        <label class="field">
          Read them as
          <select
            value={asked.reader}
            onInput={(event) => setAsked({ ...asked, reader: event.currentTarget.value })}
          >
            {readers.map(([name, label]) => (
              <option key={name} value={name}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <ProblemView problem={problem.value} />
        {pasted && <Review pasted={pasted} />}
        <div class="row roster-done">
          <button type="submit" class="primary battles-go" disabled={busy.value}>
            {pasted?.shelf?.troops.length ? "Keep these troops" : "Read"}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
