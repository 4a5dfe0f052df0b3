// The address picks what is shown: `#rules`, or `edit/FILE`, `read/NAME` or `link/CODE` under it.

import "./rules.css";
import "./bench.css";
import { route, unescaped } from "../../shell/route";
import { Preview } from "./Preview";
import { Reading } from "./Reading";
import { OwnShelf, ShippedShelf } from "./Shelves";
import { Switches } from "./Switches";
import { Writing } from "./Writing";

function Overview() {
  return (
    <div class="rules-overview">
      <OwnShelf />
      <Switches />
      <ShippedShelf />
    </div>
  );
}

export function Rules() {
  const [view, ...rest] = route.value.detail.split("/");
  const subject = rest.join("/");
  if (view === "edit") return <Writing name={unescaped(subject)} />;
  if (view === "read") return <Reading name={unescaped(subject)} />;
  if (view === "link") return <Preview key={subject} code={subject} />;
  return <Overview />;
}
