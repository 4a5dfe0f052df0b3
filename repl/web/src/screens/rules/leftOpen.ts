// The file that was being edited when the user went to another screen.

import { computed, effect, signal } from "@preact/signals";
import { route, unescaped } from "../../shell/route";
import { files } from "../../store/files";
import { editAddress } from "./ownFiles";

const leftOpen = signal("");

effect(() => {
  const { screen, detail } = route.value;
  if (screen === "rules") leftOpen.value = unescaped(detail.match(/^edit\/(.*)/)?.[1] ?? "");
});

/** From another screen it leads back to that file, and from the file to the list. */
export const rulesAddress = computed(() =>
  route.value.screen !== "rules" && files.value.has(leftOpen.value)
    ? editAddress(leftOpen.value)
    : "#rules",
);
