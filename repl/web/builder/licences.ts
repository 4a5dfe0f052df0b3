// The licence of everything that the site carries.

import { readdir, readFile } from "node:fs/promises";

async function licenceOf(folder: string): Promise<string> {
  const about = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
  const file = (await readdir(folder)).find((name) => /^licen[cs]e/i.test(name));
  const source = about.repository?.url ?? about.repository;
  const text = file
    ? await readFile(`${folder}/${file}`, "utf8")
    : `Under ${about.license}: https://spdx.org/licenses/${about.license}.html\nSource: ${source}`;
  return `==== ${about.name} ${about.version} ====\n\n${text.trim()}\n\n`;
}

/** `inputs` are the paths of the files that went into the bundles. */
export async function licences(inputs: string[]): Promise<string> {
  const folders = inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const texts = await Promise.all([...new Set(folders)].sort().map(licenceOf));
  return (await readFile("dist/python-licences.txt", "utf8")) + texts.join("");
}
