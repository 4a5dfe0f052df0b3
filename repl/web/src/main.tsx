import "./shell/theme.css";
import "./shell/shell.css";
import { render } from "preact";
import { serveScreens } from "./screens/players/channel";
import { Players } from "./screens/players/Players";
import { App } from "./shell/App";
import { ignoreDoubleTaps } from "./shell/doubleTaps";
import { unescaped } from "./shell/route";
import { start } from "./shell/starting";

const [screen, battle = "", side = ""] = location.hash.split("/").map(unescaped);

if (screen === "#players") render(<Players battle={battle} side={side} />, document.body);
else {
  ignoreDoubleTaps();
  render(<App />, document.body);
  serveScreens();
  start();
}
