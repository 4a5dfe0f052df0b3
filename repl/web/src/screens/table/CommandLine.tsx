// The prompt. Tab completes, the up arrow recalls, and a line answers any question that is open.

import { useSignal } from "@preact/signals";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { tableEngine } from "../../engine/engine";
import { Button, Form } from "../../parts/controls";
import { answer, asking, give } from "../../store/battle";
import { SharedNote } from "../../store/remembered";
import { isBusy, tableAction, useTableQuery } from "./asking";
import { logIsOpen } from "./Log";

const MOST_RECALLED = 200;

const history = new SharedNote<string[]>("commands", []);

async function send(line: string): Promise<void> {
  if (asking.peek()) await answer(line);
  else if ((await give(line)).entries.some((it) => it.study || it.blocks.some((b) => b.fixed))) {
    logIsOpen.value = true;
  }
}

/** With `secret`, what was typed before is not recalled, as it may hold the hidden numbers. */
export function CommandLine({ secret }: { secret: boolean }) {
  const [text, setText] = useState("");
  const [offering, setOffering] = useState(false);
  const [marked, setMarked] = useState(-1);
  const [input, list, back] = [useRef<HTMLInputElement>(null), useId(), useRef(0)];
  const ownHistory = useSignal<string[]>([]);
  const lines = secret ? ownHistory : history;
  const found = useTableQuery("orders.complete", offering && !isBusy() ? { text } : null).result
    .value;
  const offers = found?.offers ?? [];

  useLayoutEffect(() => {
    document.getElementById(`${list}-${marked}`)?.scrollIntoView({ block: "nearest" });
  }, [marked]);

  function put(line: string, offer: boolean): void {
    setText(line);
    setOffering(offer && line !== "");
    setMarked(-1);
  }

  /** What is drawn may be a keystroke behind, so it asks again. */
  const accept = (wanted?: string) =>
    tableAction.run(async () => {
      const typed = input.current?.value ?? "";
      const { head, offers } = await tableEngine.call("orders.complete", { text: typed });
      const offer = wanted ? offers.find((it) => it.text === wanted) : offers[0];
      if (!offer || typed !== input.current?.value) return;
      put(head + offer.text + (/[.=]$/.test(offer.text) ? "" : " "), true);
    });

  function recall(step: number): void {
    if (back.current + step < 0) return;
    back.current = Math.min(back.current + step, lines.value.length);
    put(lines.value[lines.value.length - back.current] ?? "", false);
  }

  function press(event: KeyboardEvent): void {
    const { key } = event;
    if (key === "Tab" && !event.shiftKey && offering && !isBusy()) accept(offers[marked]?.text);
    else if (key === "Enter" && offers[marked]) accept(offers[marked].text);
    else if (key === "Escape" && offering) put(text, false);
    else if (key === "ArrowDown" && offers.length) setMarked((marked + 1) % offers.length);
    else if (key === "ArrowUp" && marked >= 0) setMarked(marked - 1);
    else if (key === "ArrowUp" || key === "ArrowDown") recall(key === "ArrowUp" ? 1 : -1);
    else return;
    event.preventDefault();
  }

  function submit(): void {
    const line = input.current?.value.trim() ?? "";
    if (line && !asking.peek()) {
      const withIt = (all: string[]) =>
        [...all.filter((it) => it !== line), line].slice(-MOST_RECALLED);
      if (secret) ownHistory.value = withIt(ownHistory.value);
      else history.update(withIt);
    }
    back.current = 0;
    if (input.current) input.current.value = "";
    put("", false);
    if (line || asking.peek()) tableAction.run(() => send(line));
  }

  return (
    <Form class="table-command" onSubmit={submit}>
      <div class="table-offers" hidden={!offers.length && !found?.hint.length}>
        <div
          id={list}
          role="listbox"
          aria-label="Completions"
          hidden={!offers.length}
          tabIndex={-1}
        >
          {offers.map((it, at) => (
            <Button
              id={`${list}-${at}`}
              role="option"
              class={it.legal ? "quiet" : "quiet table-illegal"}
              tabIndex={-1}
              aria-selected={at === marked}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => accept(it.text)}
            >
              <code>{it.text}</code> <small>{it.description}</small>
            </Button>
          ))}
        </div>
        <code>
          {found?.hint.map(([current, part]) => (
            <span class={current ? "bold" : "dim"}>{part} </span>
          ))}
        </code>
      </div>
      <input
        ref={input}
        role="combobox"
        aria-label="Command"
        aria-autocomplete="list"
        aria-controls={list}
        aria-expanded={offers.length > 0}
        aria-activedescendant={offers[marked] && `${list}-${marked}`}
        placeholder={asking.value ? "Type the answer" : "Type a command, or help"}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        enterkeyhint="send"
        value={text}
        onInput={(event) => put(event.currentTarget.value, true)}
        onKeyDown={press}
        onBlur={() => setOffering(false)}
      />
      <Button
        class="table-narrow"
        aria-pressed={logIsOpen.value}
        onClick={() => {
          logIsOpen.value = !logIsOpen.value;
        }}
      >
        Full log
      </Button>
    </Form>
  );
}
