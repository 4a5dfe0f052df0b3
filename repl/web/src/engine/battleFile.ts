// Keeps a battle in the browser's own storage. Only one tab at a time can hold a battle.

const TRIES = 20;
const PAUSE = 100;

/** Another tab holds the file, or a new battle's name is taken. */
export class Taken extends Error {}

export async function battlesFolder(): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle("pennon", { create: true });
}

/** Browsers differ in which of these they throw for a file that is locked. */
export const isLocked = (error: unknown): boolean =>
  error instanceof DOMException &&
  ["NoModificationAllowedError", "InvalidStateError"].includes(error.name);

async function locked(
  file: FileSystemFileHandle,
  tries: number,
): Promise<FileSystemSyncAccessHandle> {
  for (let tried = 1; ; tried++) {
    try {
      return await file.createSyncAccessHandle();
    } catch (error) {
      if (!isLocked(error)) throw error;
      if (tried === tries) throw new Taken();
      await new Promise((resume) => setTimeout(resume, PAUSE));
    }
  }
}

export class BattleFile {
  /** What is known to be in storage. */
  stored: Uint8Array;

  private constructor(
    private readonly name: string,
    private readonly handle: FileSystemSyncAccessHandle,
  ) {
    this.stored = new Uint8Array(handle.getSize());
    handle.read(this.stored, { at: 0 });
  }

  /** A stored battle. After a reload, the page before may take a moment to let go of it. */
  static async hold(name: string): Promise<BattleFile> {
    const file = await (await battlesFolder()).getFileHandle(name);
    return new BattleFile(name, await locked(file, TRIES));
  }

  /** A place for a new battle. The lock decides between two tabs that want one name. */
  static async claim(name: string): Promise<BattleFile> {
    const file = await (await battlesFolder()).getFileHandle(name, { create: true });
    const handle = await locked(file, 1);
    if (handle.getSize() === 0) return new BattleFile(name, handle);
    handle.close();
    throw new Taken();
  }

  /**
   * A transcript only grows, except that it may first lose a torn end. If this throws, every whole
   * command that was stored before is still there, and a later call may succeed.
   */
  store(data: Uint8Array): void {
    const { handle, stored } = this;
    let at = 0;
    while (at < stored.length && data[at] === stored[at]) at++;
    if (at === stored.length && at === data.length) return;
    try {
      if (at < stored.length) handle.truncate(at);
      this.stored = stored.subarray(0, at);
      if (handle.write(data.subarray(at), { at }) !== data.length - at) {
        throw new DOMException("only part was written", "QuotaExceededError");
      }
      handle.flush();
    } catch (error) {
      handle.truncate(at);
      throw error;
    }
    this.stored = data;
  }

  /** A file that never came to hold a battle is removed. */
  async release(): Promise<void> {
    this.handle.close();
    if (this.stored.length) return;
    await (await battlesFolder()).removeEntry(this.name).catch(() => {}); // Another tab has claimed it.
  }
}
