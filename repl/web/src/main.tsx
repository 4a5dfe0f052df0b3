import "./shell/theme.css";
import "./shell/shell.css";
import { render } from "preact";
import { App } from "./shell/App";
import { ignoreDoubleTaps } from "./shell/doubleTaps";
import { start } from "./shell/starting";

ignoreDoubleTaps();
render(<App />, document.body);
start();
