// Tells a busy worker to stop. It hears no message until its call ends, and shared memory needs
// headers that not every host sends; but it can see whether an address still leads anywhere.

const PAUSE_BETWEEN_LOOKS = 150;

/** For the page. The address works until it is told to `stop`. */
export function stopSign(): { address: string; stop: () => void } {
  const address = URL.createObjectURL(new Blob());
  return { address, stop: () => URL.revokeObjectURL(address) };
}

function leadsAnywhere(address: string): boolean {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", address, false);
    request.send();
    return request.status === 200;
  } catch {
    return false;
  }
}

/** For the worker: whether it has been told to stop. Never, if it could not see the sign at all. */
export function watching(address: string | undefined): () => boolean {
  if (!address || !leadsAnywhere(address)) return () => false;
  let looked = performance.now();
  return () => {
    if (performance.now() - looked < PAUSE_BETWEEN_LOOKS) return false;
    looked = performance.now();
    return !leadsAnywhere(address);
  };
}
