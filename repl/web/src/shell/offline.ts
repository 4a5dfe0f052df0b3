// Has the service worker keep the site, and follows how that goes.

import { signal } from "@preact/signals";

/** "outdated" is ready too, with a newer version waiting for every tab to close. */
export const offline = signal<"coming" | "ready" | "outdated" | "refused">("coming");

function follow(registration: ServiceWorkerRegistration): void {
  const { active, waiting, installing } = registration;
  if (active) offline.value = waiting ? "outdated" : "ready";
  else offline.value = installing || waiting ? "coming" : "refused";
  const again = () => follow(registration);
  registration.onupdatefound = again;
  for (const worker of [installing, waiting]) if (worker) worker.onstatechange = again;
}

/** Without this the page still works, though not offline. */
export function keepOffline(): void {
  Promise.resolve()
    .then(() => navigator.serviceWorker.register("offline.js"))
    .then(follow)
    .catch(() => {
      offline.value = "refused";
    });
}
