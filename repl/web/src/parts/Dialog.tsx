import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** It is open for as long as it is rendered. On a phone it rises from the bottom. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const opened = dialog.current;
    opened?.showModal();
    return () => opened?.close(); // This gives the focus back.
  }, []);
  return (
    <dialog ref={dialog} class="sheet" aria-labelledby={heading} onCancel={onClose}>
      <h2 id={heading}>{title}</h2>
      {children}
      <button type="button" class="quiet close" aria-label="Close" onClick={onClose}>
        ×
      </button>
    </dialog>
  );
}
