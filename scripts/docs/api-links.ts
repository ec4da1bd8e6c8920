// A page links a name to the file that declares it, which works wherever Markdown is shown. On the
// site the same link leads to the name's entry in the reference.
import {
  type Application,
  type CommentDisplayPart,
  type ProjectReflection,
  type Reflection,
  ReflectionKind,
} from "typedoc";

/** The entry of the reference that a source file declares under this name. */
function entryOf(project: ProjectReflection, name: string, file: string): Reflection | undefined {
  const path = file.replace(/^.*packages\/[^/]+\//, "");
  return project
    .getReflectionsByKind(ReflectionKind.SomeExport & ~ReflectionKind.Reference)
    .find(
      (entry) =>
        entry.name === name && project.getSymbolIdFromReflection(entry)?.packagePath === path,
    );
}

/** A page's text, with each [`name`](source file) turned into a link to the reference. */
export function withApiLinks(
  app: Application,
  project: ProjectReflection,
  page: readonly CommentDisplayPart[],
): CommentDisplayPart[] {
  const parts = [...page];
  for (let at = parts.length - 2; at >= 3; at--) {
    const [before, code, , link, after] = parts.slice(at - 3, at + 2);
    if (link.kind !== "relative-link" || !/packages\/.*\.tsx?$/.test(link.text)) continue;
    const name = code.text.replaceAll("`", "");
    const target = entryOf(project, name, link.text);
    if (!target) {
      app.logger.warn(`The manual links ${name} to ${link.text}, which exports no such name.`);
      continue;
    }
    parts.splice(
      at - 3,
      5,
      { kind: "text", text: before.text.slice(0, -1) },
      { kind: "inline-tag", tag: "@linkcode", text: name, target },
      { kind: "text", text: after.text.slice(1) },
    );
    at -= 1;
  }
  return parts;
}
