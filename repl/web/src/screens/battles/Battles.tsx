import { ProblemView } from "../../parts/Blocks";
import { useTask } from "../../parts/task";
import { goTo } from "../../shell/route";
import { startBattle } from "../../store/battle";
import { catalogue, setup } from "../../store/setup";

export function Battles() {
  const task = useTask();
  const begin = (scenario: string) =>
    task.run(async () => {
      setup.value = { scenario, rules: [] };
      await startBattle(scenario, []);
      goTo("table");
    });
  return (
    <section class="sheet">
      <h1>Start a battle</h1>
      <ProblemView problem={task.problem.value} />
      <div class="row">
        {catalogue.value?.scenarios.map((it) => (
          <button type="button" onClick={() => begin(it.name)}>
            {it.title}
          </button>
        ))}
      </div>
    </section>
  );
}
