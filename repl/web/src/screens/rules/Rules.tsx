// The address picks what is shown: `#rules`, or `edit/FILE`, `read/NAME` or `link/CODE` under it.

import "./rules.css";
import "./editorPane.css";
import { route, unescaped } from "../../shell/route";
import { OwnFileList, ShippedFileList } from "./FileList";
import { Preview, Reading } from "./ReadOnly";
import { Switches } from "./Switches";
import { Writing } from "./Writing";

function Overview() {
  return (
    <div class="rules-overview">
      <OwnFileList />
      <Switches />
      <ShippedFileList />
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
