// Keeps the battle in hand in the browser's own storage. Only one tab at a time can hold a battle.

const TRIES = 20;
const PAUSE = 100;

export class InUse extends Error {}

export async function battlesFolder(): Promise<FileSystemDirectoryHandle> {
  return (await navigator.storage.getDirectory()).getDirectoryHandle("pennon", { create: true });
}

/** After a reload, the page before may take a moment to let go. */
async function locked(file: FileSystemFileHandle): Promise<FileSystemSyncAccessHandle> {
  for (let tried = 0; tried < TRIES; tried++) {
    try {
      return await file.createSyncAccessHandle();
    } catch (error) {
      const name = error instanceof DOMException && error.name;
      if (name !== "NoModificationAllowedError" && name !== "InvalidStateError") throw error;
      await new Promise((resume) => setTimeout(resume, PAUSE));
    }
  }
  throw new InUse();
}

export class Keeper {
  private constructor(
    private readonly handle: FileSystemSyncAccessHandle,
    /** What is known to be in storage. */
    public stored: Uint8Array,
  ) {}

  static async hold(name: string): Promise<Keeper> {
    const handle = await locked(
      await (await battlesFolder()).getFileHandle(name, { create: true }),
    );
    const stored = new Uint8Array(handle.getSize());
    handle.read(stored, { at: 0 });
    return new Keeper(handle, stored);
  }

  /** Writes from the first byte that differs. If it throws, a later call may still succeed. */
  store(data: Uint8Array): void {
    let same = 0;
    while (same < data.length && data[same] === this.stored[same]) same++;
    if (same === data.length && same === this.stored.length) return;
    this.stored = this.stored.subarray(0, same);
    if (this.handle.write(data.subarray(same), { at: same }) !== data.length - same) {
      throw new DOMException("only part was written", "QuotaExceededError");
    }
    this.handle.truncate(data.length);
    this.handle.flush();
    this.stored = data;
  }

  release(): void {
    this.handle.close();
  }
}
