import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

function onPath(...names: string[]): string | undefined {
  return (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path));
}

/** The browser named by `CHROMIUM`, or else one on the PATH. */
export const chromiumPath =
  process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");

/** The browser named by `FIREFOX`, or else one on the PATH. */
export const firefoxPath = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ executablePath: chromiumPath, args: ["--disable-quic"] });
}
