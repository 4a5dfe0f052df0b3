import { useSignal } from "@preact/signals";
import { ProblemView } from "../../parts/Blocks";
import { Dialog } from "../../parts/Dialog";
import { SetupRules } from "../../parts/SetupPicker";
import { useTask } from "../../parts/task";
import { goTo } from "../../shell/route";
import { started, untilStarted } from "../../shell/starting";
import { startBattle } from "../../store/battle";
import { described, setup } from "../../store/setup";

export function StartDialog({ scenario, onClose }: { scenario: string; onClose: () => void }) {
  const task = useTask();
  const seed = useSignal("");
  const about = described(scenario);
  const { rules } = setup.value;

  const start = (event: Event) => {
    event.preventDefault();
    task.run(async () => {
      await untilStarted();
      await startBattle(scenario, rules, seed.value.trim());
      goTo("table");
    });
  };

  return (
    <Dialog title={about?.title ?? scenario} onClose={onClose}>
      <form class="stack" onSubmit={start}>
        <div class="dim">
          {about?.game && <div>{`${about.game}: ${about.sides.join(" against ")}`}</div>}
          House rules chosen: {rules.map((it) => described(it)?.title ?? it).join(", ") || "none"}
        </div>
        <div class="row">
          <button type="submit" class="primary battles-go" disabled={task.busy.value}>
            Start
          </button>
          <a class="button" href="#study">
            See who would win
          </a>
        </div>
        {task.busy.value && !started.value && <p role="status">Waiting for the engine to load…</p>}
        <ProblemView problem={task.problem.value} />
        <label class="field">
          <span>
            Seed <small class="dim">(optional) The same number gives the same dice.</small>
          </span>
          <input
            inputMode="numeric"
            autocomplete="off"
            value={seed}
            onInput={(event) => {
              seed.value = event.currentTarget.value;
            }}
          />
        </label>
        <SetupRules />
      </form>
    </Dialog>
  );
}
