// `building.py` runs this, from the folder above, with the name of one step.

import { packEngine } from "./engine";
import { buildSite } from "./site";

await (process.argv[2] === "engine" ? packEngine() : buildSite());
