// Makes a page of the site from each page of the manual, so that it can be read offline.

import { readdir, readFile, writeFile } from "node:fs/promises";
import { posix } from "node:path";
import { Marked, type Tokens } from "marked";

const DOCS = "../../docs";
const CONTENTS = ["browser", "first-battle", "commands", "house-rules", "language", "formats"];

const pageName = (path: string) => `manual-${path.replace(/\.md$/, "").replaceAll("/", "-")}.html`;
const titleOf = (text: string) => text.match(/^# (.*)/)?.[1] ?? "";
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");

/** A link to a file that the site does not carry is left as words. */
function markedFor(path: string, paths: string[]): Marked {
  return new Marked({
    renderer: {
      heading({ tokens, depth, text }: Tokens.Heading) {
        return `<h${depth} id="${anchorOf(text)}">${this.parser.parseInline(tokens)}</h${depth}>`;
      },
      link({ href, tokens }: Tokens.Link) {
        if (/^(https:|#)/.test(href)) return false;
        const [file = "", anchor = ""] = href.split("#");
        const [target, words] = [posix.join(path, "..", file), this.parser.parseInline(tokens)];
        if (!paths.includes(target)) return words;
        return `<a href="${pageName(target)}${anchor && `#${anchor}`}">${words}</a>`;
      },
      image: () => "",
    },
  });
}

export async function writeManual(site: string): Promise<void> {
  const found = await readdir(DOCS, { recursive: true });
  const paths = found.filter((it) => it.endsWith(".md")).map((it) => it.replaceAll("\\", "/"));
  const texts = new Map<string, string>();
  for (const path of paths.sort()) texts.set(path, await readFile(`${DOCS}/${path}`, "utf8"));
  const links = (to: string[]) =>
    to.map((it) => `<a href="${pageName(it)}">${titleOf(texts.get(it) ?? "")}</a>`).join("");
  const first = CONTENTS.map((it) => `${it}.md`);
  for (const [path, text] of texts) {
    const html = `<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titleOf(text)}</title><link rel="icon" href="pennon.svg">
<link rel="stylesheet" href="manual.css"><nav aria-label="The manual">${links(first)}</nav>
<main class="sheet">${await markedFor(path, paths).parse(text)}</main>
<nav aria-label="Its other pages">${links(paths.filter((it) => !first.includes(it)))}</nav>`;
    await writeFile(`${site}/${pageName(path)}`, html);
  }
}
