// Only one tab at a time may change a file. The others watch, and may take it over.

import { signal } from "@preact/signals";

export class FileLock {
  readonly held = signal(false);
  /** Both are false until the browser has answered. */
  readonly elsewhere = signal(false);
  private readonly leaving = new AbortController();

  constructor(private readonly name: string) {}

  /** Gives the way to let go. */
  acquire(): () => void {
    // A page that is not served securely has no locks.
    if (navigator.locks) this.request({ ifAvailable: true });
    else this.show(true);
    return () => this.leaving.abort();
  }

  takeOver = (): void => this.request({ steal: true });

  private show(held: boolean): void {
    this.held.value = held;
    this.elsewhere.value = !held;
  }

  private request(options: LockOptions): void {
    const { signal: left } = this.leaving;
    const wait = () => {
      if (left.aborted) return;
      this.show(false);
      this.request({ signal: left });
    };
    const hold = async (lock: Lock | null) => {
      if (!lock || left.aborted) return wait();
      this.show(true);
      await new Promise((release) => left.addEventListener("abort", release));
    };
    // An AbortError means that another tab has taken over. Any other, that locks are refused.
    navigator.locks
      .request(`pennon file ${this.name}`, options, hold)
      .catch((error) => (error.name === "AbortError" ? wait() : this.show(true)));
  }
}
