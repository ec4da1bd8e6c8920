// Builds site/: the manual and the reference with typedoc, and the playground. It fails on a broken
// link, on an export or an option without a doc comment, and on a type that users cannot import.
import { cpSync, readFileSync } from "node:fs";
import { Application, Converter, type Context, ReflectionKind } from "typedoc";
import { entriesOf, PACKAGES } from "../build/packages";
import { withApiLinks } from "./api-links";

const entries = PACKAGES.flatMap(entriesOf).filter((entry) => !entry.endsWith("/tasks"));
const pages = [...readFileSync("docs/index.md", "utf8").matchAll(/\]\(([\w-]+\.md)\)/g)].map(
  ([, name]) => `docs/${name}`,
);

const app = await Application.bootstrap({
  name: "adm",
  entryPoints: entries.map((entry) =>
    entry.replace(/^@adm\/([^/]+)(.*)/, "packages/$1/src$2/index.ts"),
  ),
  readme: "docs/index.md",
  projectDocuments: [...new Set(pages)],
  sort: ["kind", "alphabetical"],
  sortEntryPoints: false,
  headings: { readme: false },
  customCss: "scripts/docs/site.css",
  navigationLinks: { Playground: "/playground/index.html" },
  highlightLanguages: ["typescript", "javascript", "json", "sh", "r", "python", "stata", "csv"],
  searchInDocuments: true,
  searchInComments: true,
  disableSources: true,
  excludeInternal: true,
  hideGenerator: true,
  skipErrorChecking: true,
  validation: { notDocumented: true, invalidLink: true, notExported: true },
  requiredToBeDocumented: ["Function", "Class", "Interface", "TypeAlias", "Variable"],
});
app.converter.on(Converter.EVENT_RESOLVE_BEGIN, ({ project }: Context) => {
  for (const module of project.getChildrenByKind(ReflectionKind.Module))
    module.name = `@adm/${module.name.replace("/src", "")}`;
  for (const page of project.documents ?? []) {
    page.name = /^# (.*)/.exec(page.content[0].text)?.[1] ?? page.name;
    // A search lists the guides before the many properties that have the word as their name.
    page.relevanceBoost = 30;
  }
});

const project = await app.convert();
if (project) {
  for (const page of project.documents ?? [])
    page.content = withApiLinks(app, project, page.content);
  project.readme = withApiLinks(app, project, project.readme ?? []);
  for (const option of project.getReflectionsByKind(ReflectionKind.Property)) {
    const isOption = /(Options|Policy|Rules?|RuleSet|Settings)$/.test(option.parent?.name ?? "");
    if (isOption && !option.hasComment())
      app.logger.warn(`The option ${option.getFriendlyFullName()} has no description.`);
  }
  app.validate(project);
  await app.generateDocs(project, "site");
}
cpSync("packages/cli/dist/playground", "site/playground", { recursive: true });
if (!project || app.logger.hasErrors() || app.logger.hasWarnings()) process.exitCode = 1;
