import { signal, useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { ProblemView } from "../../parts/Blocks";
import { useTask } from "../../parts/task";
import { files } from "../../store/files";
import { type AddedFilesData, admit, bytesOf, keep } from "../../store/opening";
import { EditorPane, EmptyPane } from "./EditorPane";
import { EditorSession } from "./editorSession";
import { Language } from "./language";
import { type Bundle, unpacked } from "./link";
import { decoded, edit } from "./ownFiles";

/** A link's files come in as opened files do, under names that are free. */
const admitted = (sent: Bundle) => admit(sent.map(([name, text]) => new File([text], name)));

function placedBy({ arrivals }: AddedFilesData): Bundle {
  return arrivals.map((it) => {
    const data = bytesOf(it) ?? files.peek().get(it.file.name);
    return [it.file.name, (data && decoded(data)) ?? ""];
  });
}

/** The names are chosen afresh, since another tab may have taken one in the meantime. */
async function keepCopy(sent: Bundle): Promise<void> {
  const admission = await admitted(sent);
  await keep(admission);
  edit(admission.arrivals.at(-1)?.file.name ?? "");
}

function sessionFor(placed: Bundle, at: number): EditorSession {
  const [name = "", text = ""] = placed[at] ?? [];
  const beside = placed.map(([name, text]) => [name, new TextEncoder().encode(text)]);
  return new EditorSession(new Language(name, Object.fromEntries(beside)), signal(text));
}

function Shared({ sent, placed }: { sent: Bundle; placed: Bundle }) {
  const shown = useSignal(placed.length - 1);
  const session = useMemo(() => sessionFor(placed, shown.value), [placed, shown.value]);
  const task = useTask();
  const fresh = placed.map(([name]) => name).filter((it) => !files.value.has(it));
  const actions = (
    <button
      type="button"
      class="primary"
      disabled={task.busy.value}
      onClick={() => task.run(() => keepCopy(sent))}
    >
      {fresh.length ? "Keep a copy" : "Open your copy"}
    </button>
  );
  const notice = (
    <div class="rules-notice">
      <p>
        {fresh.length
          ? `Someone shared this. Keeping it adds ${fresh.join(" and ")} to your files, and changes nothing else.`
          : "You already have these very rules."}
      </p>
      <ProblemView problem={task.problem.value} />
      {placed.length > 1 &&
        placed.map(([name], at) => (
          <button
            type="button"
            aria-pressed={at === shown.value}
            onClick={() => {
              shown.value = at;
            }}
          >
            {name}
          </button>
        ))}
    </div>
  );
  return (
    <EditorPane
      title={session.language.name}
      note="Preview"
      session={session}
      actions={actions}
      notice={notice}
    />
  );
}

/** Rules from a link. Nothing is stored unless the user keeps them. */
export function Preview({ code }: { code: string }) {
  const opened = useSignal<{ sent: Bundle; placed: Bundle } | null>(null);
  const task = useTask();
  useEffect(() => {
    void task.run(async () => {
      const sent = await unpacked(code);
      opened.value = { sent, placed: placedBy(await admitted(sent)) };
    });
  }, [code]);
  if (opened.value) return <Shared {...opened.value} />;
  return (
    <EmptyPane title="Shared rules">
      {task.problem.value ? <ProblemView problem={task.problem.value} /> : <p>Opening…</p>}
    </EmptyPane>
  );
}
