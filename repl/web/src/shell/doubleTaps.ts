// A double tap or click presses once. Its second half would do the same again, or land on whatever
// had taken the button's place. A control that is meant to be pressed quickly has `data-repeats`.

export const DOUBLE_TAP_MS = 350;
export const DOUBLE_TAP_PIXELS = 30;

let byMouse = false;
let last: { event: MouseEvent; control: Element | null } | null = null;

function follows(first: MouseEvent, second: MouseEvent): boolean {
  const apart = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  const isSoon = second.timeStamp - first.timeStamp < DOUBLE_TAP_MS;
  // Only a mouse's clicks are counted by every browser.
  return isSoon && apart < DOUBLE_TAP_PIXELS && (!byMouse || second.detail > 1);
}

function onClick(event: MouseEvent): void {
  if (event.detail === 0) return; // It came from a key.
  const control = (event.target as Element).closest("button, a");
  const mayRepeat = control === last?.control && control?.hasAttribute("data-repeats");
  if (control && !mayRepeat && last && follows(last.event, event)) {
    event.preventDefault();
    event.stopPropagation();
  } else last = { event, control };
}

export function ignoreDoubleTaps(): void {
  const notePointer = (event: PointerEvent) => {
    byMouse = event.pointerType === "mouse";
  };
  addEventListener("pointerdown", notePointer, true);
  addEventListener("click", onClick, true);
}
