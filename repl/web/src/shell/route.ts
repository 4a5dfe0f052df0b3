// Which screen is shown. The address ends in `#SCREEN`, or in `#SCREEN/DETAIL`.

import { signal } from "@preact/signals";

export const SCREENS = ["battles", "table", "rules", "replay", "study", "print"] as const;
export type Screen = (typeof SCREENS)[number];

function read(): { screen: Screen; detail: string } {
  const [name, ...rest] = location.hash.slice(1).split("/");
  return { screen: SCREENS.find((it) => it === name) ?? "battles", detail: rest.join("/") };
}

export const route = signal(read());

/** For a link whose detail may hold any character, as a file's name may. */
export const addressOf = (screen: Screen, detail: string): string =>
  `#${screen}/${encodeURIComponent(detail)}`;

export function unescaped(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function goTo(screen: Screen, detail = ""): void {
  location.hash = detail ? `${screen}/${detail}` : screen;
}

/** As `goTo`, but the Back button does not return here. */
export function replaceScreen(screen: Screen): void {
  history.replaceState(null, "", `#${screen}`);
  route.value = read();
}

addEventListener("hashchange", () => {
  route.value = read();
});
