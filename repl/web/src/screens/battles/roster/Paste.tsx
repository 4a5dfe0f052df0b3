// Reads stat blocks, and shows what it made of them before they become a troop file.

import type { Pasted, Shelf } from "bridge";
import { useState } from "preact/hooks";
import { readyEngine } from "../../../engine/engine";
import { useAction } from "../../../engine/task";
import { Stats } from "../../../parts/Battlefield";
import { ProblemView } from "../../../parts/Blocks";
import { Button, Dialog, Form, OpenFiles, Submit } from "../../../parts/controls";
import { Field } from "../../../parts/Field";
import { encoded, saveNewFile } from "../../../store/files";
import { catalogue, described, own, titlesOf } from "../../../store/setup";
import { change, draft, rules } from "./draft";

/** What was read, and what the chosen rules make of it. */
type Read = Pasted & { shelf: Shelf | undefined };

/** `opened` are files, such as the notes in a folder. They stand in place of any `text`. */
interface Asked {
  text: string;
  opened: File[];
  reader: string;
}

const [PASTED, OPENED] = ["what was pasted", "what was opened"];
const beside = (name: string, text: string) => ({ files: { [name]: encoded(text) } });

async function read({ text, opened, reader }: Asked, rules: string[]): Promise<Read> {
  const [file, troops] = [opened.length ? OPENED : PASTED, ".pasted.yaml"];
  const { files } = beside(PASTED, text);
  for (const it of opened) files[`${OPENED}/${it.name}`] = new Uint8Array(await it.arrayBuffer());
  const list = { file, reader: reader || null, rules };
  const found = await readyEngine().call("roster.paste", list, { files });
  const given = { rules, files: [troops] };
  const { shelves } = await readyEngine().call("roster.options", given, beside(troops, found.text));
  return { ...found, shelf: shelves[0] };
}

/** The house rules that would give these troops what they must now go without. */
function rulesWanted({ shelf, rules: readFor }: Read): string[] {
  const inForce = rules.value.flatMap((it) => [it, ...(described(it)?.rules ?? [])]);
  const [game = "", ...houseRules] = readFor;
  const isLacking = inForce.includes(game) && shelf?.troops.some((it) => it.without.length);
  return isLacking ? houseRules.filter((it) => !inForce.includes(it)) : [];
}

function Review({ pasted }: { pasted: Read }) {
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
  const [asked, setAsked] = useState<Asked>({ text: "", opened: [], reader: "" });
  const { busy, problem, run } = useAction(asked);
  const [answer, setAnswer] = useState<{ to: typeof asked; pasted: Read } | null>(null);
  const pasted = answer?.to === asked ? answer.pasted : null;
  const readers = [
    ["", "Whichever fits"],
    ...own.value.filter((it) => it.sort === "reader").map((it) => it.name),
    ...catalogue.readers.map((it) => [it.name, `${it.name}: ${it.description}`]),
    ["fields", "fields: A sheet with columns named after this game's fields"],
  ];

  async function readIt() {
    setAnswer({ to: asked, pasted: await read(asked, rules.value) });
  }
  const submit = () =>
    pasted?.shelf?.troops.length ? saveNewFile("pasted.yaml", pasted.text).then(onClose) : readIt();
  const wanting = pasted ? rulesWanted(pasted) : [];
  const switchOn = () => {
    change({ houseRules: [...draft.peek().houseRules, ...wanting] });
    return readIt();
  };

  return (
    <Dialog title="Paste stat blocks" onClose={onClose}>
      <Form onSubmit={() => run(submit)}>
        <label class="field">
          Stat blocks from a book, or rows from a spreadsheet
          <textarea
            required={!asked.opened.length}
            rows={6}
            spellcheck={false}
            value={asked.text}
            onInput={(event) => setAsked({ ...asked, text: event.currentTarget.value, opened: [] })}
          />
        </label>
        <div class="row">
          <OpenFiles
            label="Or open notes, lists or workbooks"
            multiple
            onOpen={(opened) => setAsked({ ...asked, text: "", opened })}
          />
          <small>{asked.opened.map((it) => it.name).join(", ")}</small>
        </div>
        <Field
          label="Read them as"
          options={readers}
          value={asked.reader}
          onChange={(reader) => setAsked({ ...asked, reader })}
        />
        <ProblemView problem={problem.value} />
        {pasted && <Review pasted={pasted} />}
        <div class="row roster-done">
          {wanting.length > 0 && (
            <Button onClick={() => run(switchOn)}>
              Switch on {titlesOf(wanting).join(" and ")}
            </Button>
          )}
          <Submit class="primary battles-go" disabled={busy.value}>
            {pasted?.shelf?.troops.length ? "Keep these troops" : "Read"}
          </Submit>
        </div>
      </Form>
    </Dialog>
  );
}
