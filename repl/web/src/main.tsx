import "./shell/theme.css";
import "./shell/shell.css";
import { render } from "preact";
import { App } from "./shell/App";
import { start } from "./shell/starting";

render(<App />, document.body);
start();
