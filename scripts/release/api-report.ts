// Writes the public API of each entry to packages/*/api/. With --check, it fails where one has changed.
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import {
  CompilerState,
  Extractor,
  ExtractorConfig,
  ExtractorLogLevel,
} from "@microsoft/api-extractor";
import { entriesOf, LIBRARIES } from "../build/packages";

const check = process.argv.includes("--check");

function configOf(name: string, file: string): ExtractorConfig {
  const folder = resolve(`packages/${name}`);
  const silent = { default: { logLevel: ExtractorLogLevel.None } };
  mkdirSync(`${folder}/api`, { recursive: true });
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: `${folder}/package.json`,
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath: `${folder}/dist/${file}.d.ts`,
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: { extends: "../../tsconfig.base.json", files: [`dist/${file}.d.ts`] },
      },
      apiReport: {
        enabled: true,
        reportFileName: file,
        reportFolder: "api",
        reportTempFolder: resolve(`out/api/${name}`),
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
  });
}

for (const name of LIBRARIES) {
  const configs = entriesOf(name)
    .filter((entry) => !entry.endsWith("/tasks"))
    .map((entry) => configOf(name, entry.split("/")[2] ?? "index"));
  const compilerState = CompilerState.create(configs[0], {
    additionalEntryPoints: configs.map((config) => config.mainEntryPointFilePath),
  });
  for (const config of configs) {
    const { apiReportChanged } = Extractor.invoke(config, {
      localBuild: !check,
      compilerState,
      messageCallback: (message) => void (message.handled = true),
    });
    if (!apiReportChanged) continue;
    console.log(
      `The API of ${config.mainEntryPointFilePath} ${check ? "differs from its report. Run `npm run api`." : "changed."}`,
    );
    if (check) process.exitCode = 1;
  }
}
