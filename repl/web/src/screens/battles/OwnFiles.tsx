import { useSignal } from "@preact/signals";
import { downloadFile, files } from "../../store/files";
import { deleteFile, own } from "../../store/setup";
import { editAddress, isEditable } from "../rules/ownFiles";
import { DeleteDialog } from "./DeleteDialog";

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
              {isEditable(it) && (
                <a class="button" href={editAddress(it)}>
                  Edit
                </a>
              )}
              <button type="button" onClick={() => downloadFile(it)}>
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
          onDownload={() => downloadFile(name)}
          onDelete={() => deleteFile(name)}
          onClose={() => doom(null)}
        />
      )}
    </section>
  );
}
