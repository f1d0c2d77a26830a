// Mantine's one stylesheet is in the first load, so the rules of components that no screen uses are taken out.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const web = join(import.meta.dirname, "..");
const mantine = join(web, "node_modules/@mantine");
const CLASS = /\bm_[0-9a-f]+/g;

const read = (file) => readFileSync(file, "utf8");

function importsOf(file) {
  return [...read(file).matchAll(/import (?:\w+,? ?)?(?:\{([^}]*)\})? from "([^"]+)"/g)].map(([, list = "", from]) => ({
    names: list.split(",").map((name) => name.trim().split(" as ")[0]),
    from: from.startsWith(".") ? join(dirname(file), from) : from,
  }));
}

function usedClasses() {
  const users = [join(web, "src"), join(mantine, "notifications/esm")].flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => /\.(tsx?|mjs)$/.test(name))
      .map((name) => join(folder, name)),
  );
  const wanted = new Set(
    users.flatMap(importsOf).flatMap(({ names, from }) => (from === "@mantine/core" ? names : [])),
  );
  const exported = importsOf(join(mantine, "core/esm/index.mjs")).filter(({ from }) => from.startsWith(mantine));
  const modules = new Set(exported.flatMap(({ names, from }) => (names.some((name) => wanted.has(name)) ? from : [])));
  for (const module of modules) {
    for (const { from } of importsOf(module)) if (from.startsWith(mantine)) modules.add(from);
  }
  return new Set([...modules].flatMap((module) => read(module).match(CLASS) ?? []));
}

export const onlyUsedStyles = {
  postcssPlugin: "only-used-styles",
  Once(sheet) {
    if (!sheet.source.input.file?.includes("@mantine/core")) return;
    const used = usedClasses();
    sheet.walkRules((rule) => {
      if (rule.selector.match(CLASS)?.every((name) => !used.has(name))) rule.remove();
    });
  },
};
