import { route, type Screen } from "../shell/route";

const TOPICS: Record<Screen, string> = {
  battles: "formats",
  table: "commands",
  rules: "language",
  replay: "commands",
  study: "questions",
  print: "browser",
};

/** It opens beside the page, which is left as it is. */
export const ManualLink = ({ page, children }: { page: string; children: string }) => (
  <a class="manual-link" href={`manual-${page}.html`} target="pennon manual" rel="help">
    {children}
  </a>
);

/** To the page that explains what can go wrong on this screen. */
export const SeeManual = () => (
  <ManualLink page={TOPICS[route.value.screen]}>See the manual</ManualLink>
);
