// @ts-check
// A lint rule: within any folder, its files and subfolders import each other in one direction only.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import ts from "typescript";

/**
 * The two neighbors, each a file or a folder, that an import connects within the deepest folder
 * that holds both of its ends.
 * @param {string} file @param {string} specifier
 */
function neighbors(file, specifier) {
  const from = file.replace(/\.tsx?$/, "").split(sep);
  const to = resolve(dirname(file), specifier).split(sep);
  const depth = from.findIndex((part, i) => part !== to[i]) + 1;
  return [from, to].map((parts) => parts.slice(0, depth).join(sep));
}

/** What each file or folder of a package's source imports among its neighbors. @param {string} source */
function importGraph(source) {
  /** @type {Map<string, Set<string>>} */
  const graph = new Map();
  for (const name of readdirSync(source, { recursive: true, encoding: "utf8" })) {
    if (!/(?<!\.test|\.test-d|\.fixture)\.tsx?$/.test(name)) continue;
    const file = join(source, name);
    for (const { fileName } of ts.preProcessFile(readFileSync(file, "utf8")).importedFiles) {
      if (!fileName.startsWith(".")) continue;
      const [from, to] = neighbors(file, fileName);
      graph.set(from, (graph.get(from) ?? new Set()).add(to));
    }
  }
  return graph;
}

/** @param {Map<string, Set<string>>} graph @param {string} from @param {string} to */
function shortestPath(graph, from, to) {
  const paths = new Map([[from, [from]]]);
  for (const [node, path] of paths) {
    for (const next of graph.get(node) ?? [])
      if (!paths.has(next)) paths.set(next, [...path, next]);
  }
  return paths.get(to);
}

/** @type {Map<string, Map<string, Set<string>>>} */
const graphs = new Map();

/** @type {import("eslint").Rule.RuleModule} */
export const noImportCycles = {
  create(context) {
    const source = context.filename.replace(/^(.*[\\/]packages[\\/][^\\/]+[\\/]src).*/, "$1");
    const graph = graphs.get(source) ?? importGraph(source);
    graphs.set(source, graph);
    return {
      /** @param {import("estree").Literal} node */
      "Literal.source"(node) {
        if (!String(node.value).startsWith(".")) return;
        const [from, to] = neighbors(context.filename, String(node.value));
        const back = shortestPath(graph, to, from);
        if (!back) return;
        const cycle = [from, ...back].map((path) => relative(source, path)).join(" → ");
        context.report({ node, message: `These import each other: ${cycle}.` });
      },
    };
  },
};
