import { useSignal } from "@preact/signals";
import { download, files, removeFile } from "../../store/files";
import { own, setup } from "../../store/setup";
import { DeleteDialog } from "./DeleteDialog";

async function remove(name: string): Promise<void> {
  await removeFile(name);
  const { scenario, rules } = setup.peek();
  setup.value = {
    scenario: scenario === name ? null : scenario,
    rules: rules.filter((it) => it !== name),
  };
}

function About({ name }: { name: string }) {
  const file = own.value.find((it) => it.name === name);
  const facts = new Set([file?.sort, file?.title, file?.game].filter((it) => it && it !== name));
  return <small>{[...facts].join(" · ")}</small>;
}

export function OwnFiles() {
  const doomed = useSignal<string | null>(null);
  const doom = (name: string | null) => {
    doomed.value = name;
  };
  const save = async (name: string) => download(name, files.peek().get(name) ?? "");
  const name = doomed.value;
  if (files.value.size === 0) return null;
  return (
    <section class="sheet" aria-labelledby="battles-files">
      <h2 id="battles-files">Your files</h2>
      <ul class="battles-list">
        {[...files.value.keys()].sort().map((it) => (
          <li key={it} aria-label={it}>
            <div>
              <strong>{it}</strong> <About name={it} />
            </div>
            <div class="row">
              <button type="button" onClick={() => save(it)}>
                Download
              </button>
              <button type="button" class="quiet" onClick={() => doom(it)}>
                Delete
              </button>
            </div>
          </li>
        ))}
      </ul>
      {name && (
        <DeleteDialog
          name={name}
          onDownload={() => save(name)}
          onDelete={() => remove(name)}
          onClose={() => doom(null)}
        />
      )}
    </section>
  );
}
