import type { Progress } from "@adm/core";

const LOG_LINES = 5;

/** Shows how far a study has come, on standard error. */
export interface ProgressDisplay {
  readonly show: (progress: Progress) => void;
  readonly close: () => void;
}

function logLine({ stage, done, total }: Progress): void {
  if (done === total || done % Math.ceil(total / LOG_LINES) === 0)
    console.error(`Running ${stage}: ${done} of ${total}`);
}

/** A bar on a terminal, and a few lines for each stage in a log. */
export async function openProgress(): Promise<ProgressDisplay> {
  if (!process.stderr.isTTY) return { show: logLine, close: () => {} };
  const { SingleBar, Presets } = (await import("cli-progress")).default;
  const format = "Running {stage} {bar} {value} of {total}, {eta_formatted} left";
  // With `linewrap`, the bar leaves the terminal's modes alone, so an interruption spoils nothing.
  const options = { format, barsize: 24, clearOnComplete: true, linewrap: true };
  const bar = new SingleBar(options, Presets.shades_classic);
  let shown: string | undefined;
  return {
    show({ stage, done, total }) {
      if (stage === shown) return bar.update(done);
      bar.stop();
      bar.start(total, done, { stage });
      shown = stage;
    },
    close: () => bar.stop(),
  };
}
