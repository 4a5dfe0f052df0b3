import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { readyEngine } from "../../engine/engine";
import { ProblemView } from "../../parts/Blocks";
import { useTask } from "../../parts/task";
import { catalogue, type Description } from "../../store/setup";
import { Bench, EmptyBench } from "./Bench";
import { Desk } from "./desk";
import { Language } from "./language";
import { createFile } from "./ownFiles";

function Shipped({ file: { path, title } }: { file: Description }) {
  const desk = useSignal<Desk | null>(null);
  const task = useTask();
  useEffect(() => {
    void task.run(async () => {
      const text = await readyEngine().call<string>("authoring.text_of", { file: path });
      desk.value = new Desk(new Language(path), signal(text));
    });
  }, [path]);

  const open = desk.value;
  if (!open) {
    return (
      <EmptyBench title={title}>
        {task.problem.value ? <ProblemView problem={task.problem.value} /> : <p>Opening…</p>}
      </EmptyBench>
    );
  }
  const copy = () => createFile(`my-${path.split("/").pop()}`, open.text.peek());
  const actions = (
    <button type="button" class="primary" onClick={copy}>
      Copy to edit
    </button>
  );
  return <Bench title={title} note="Ships with Pennon" desk={open} actions={actions} />;
}

export function Reading({ name }: { name: string }) {
  const file = catalogue.value?.described.find((it) => it.name === name);
  if (file) return <Shipped key={name} file={file} />;
  return (
    <EmptyBench title={name}>
      <p>Nothing of that name ships with Pennon.</p>
    </EmptyBench>
  );
}
