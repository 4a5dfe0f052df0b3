// The browser's own controls, with what every use of them here needs.

import type { ButtonHTMLAttributes, ComponentChildren, FormHTMLAttributes } from "preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";

type ButtonProps = ButtonHTMLAttributes<HTMLButtonElement>;

/** It submits no form. */
export const Button = (props: ButtonProps) => <button type="button" {...props} />;

export const PrimaryButton = (props: ButtonProps) => <Button class="primary" {...props} />;

export const QuietButton = (props: ButtonProps) => <Button class="quiet" {...props} />;

export const Submit = (props: ButtonProps) => <button type="submit" class="primary" {...props} />;

interface SwitchProps<T> {
  options: [T, string][];
  value: T;
  onChange: (value: T) => void;
}

/** A button for each option, of which one is pressed. */
export function Switch<T>({ options, value, onChange }: SwitchProps<T>) {
  return options.map(([it, text]) => (
    <Button aria-pressed={it === value} onClick={() => onChange(it)}>
      {text}
    </Button>
  ));
}

interface FormProps extends Omit<FormHTMLAttributes<HTMLFormElement>, "onSubmit"> {
  /** It is told the `value` of the button that was pressed. */
  onSubmit: (button: string) => unknown;
}

/** Submitting it never leaves the page. */
export function Form({ onSubmit, ...rest }: FormProps) {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    onSubmit(event.submitter?.getAttribute("value") ?? "");
  };
  return <form class="stack" {...rest} onSubmit={submit} />;
}

/** Listens to the whole window, for as long as the component is shown. */
export function useWindowEvent<Name extends keyof WindowEventMap>(
  name: Name,
  listener: (event: WindowEventMap[Name]) => unknown,
): void {
  useEffect(() => {
    addEventListener(name, listener);
    return () => removeEventListener(name, listener);
  }, [name, listener]);
}

interface DialogProps {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** It is open for as long as it is rendered. On a phone it rises from the bottom. */
export function Dialog({ title, onClose, children }: DialogProps) {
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
      <Button class="quiet close" aria-label="Close" onClick={onClose}>
        ×
      </Button>
    </dialog>
  );
}

interface OpenFilesProps {
  label: string;
  multiple?: boolean;
  disabled?: boolean;
  onOpen: (files: File[]) => void;
}

/** A button that asks for files. While it is shown, they may be dropped on the page instead. */
export function OpenFiles({ label, multiple = false, disabled = false, onOpen }: OpenFilesProps) {
  const input = useRef<HTMLInputElement>(null);
  const take = (chosen: FileList | null | undefined) => {
    if (chosen?.length && !disabled) onOpen([...chosen]);
  };

  const dragged = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") take(event.dataTransfer.files);
  };
  useWindowEvent("dragover", dragged);
  useWindowEvent("drop", dragged);

  // There is no `accept`, since phones then refuse endings that they have never heard of.
  return (
    <>
      <PrimaryButton aria-disabled={disabled} onClick={() => disabled || input.current?.click()}>
        {label}
      </PrimaryButton>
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
