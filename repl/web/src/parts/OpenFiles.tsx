import { useEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  multiple?: boolean;
  disabled?: boolean;
  onOpen: (files: File[]) => void;
}

/** A button that asks for files. While it is shown, they may be dropped on the page instead. */
export function OpenFiles({ label, multiple = false, disabled = false, onOpen }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const take = (chosen: FileList | null | undefined) => {
    if (chosen?.length && !disabled) onOpen([...chosen]);
  };

  useEffect(() => {
    const dragged = (event: DragEvent) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.type === "drop") take(event.dataTransfer.files);
    };
    const done = new AbortController();
    addEventListener("dragover", dragged, { signal: done.signal });
    addEventListener("drop", dragged, { signal: done.signal });
    return () => done.abort();
  });

  // There is no `accept`, since phones then refuse endings that they have never heard of.
  return (
    <>
      <button
        type="button"
        class="primary"
        aria-disabled={disabled}
        onClick={() => disabled || input.current?.click()}
      >
        {label}
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={multiple}
        onChange={({ currentTarget }) => {
          take(currentTarget.files);
          currentTarget.value = ""; // So that the same file can be chosen again.
        }}
      />
    </>
  );
}
