# Times lme4, and rdrobust if it is in R's library, on the files of effects.bench.ts: Rscript effects-peer.R FOLDER
suppressPackageStartupMessages({ library(data.table); library(lme4) })
setDTthreads(1)
folder <- commandArgs(TRUE)[1]

report <- function(name, peer, run) {
  rows <- fread(file.path(folder, paste0(name, ".csv")), data.table = FALSE)
  least <- Inf
  for (round in seq_len(if (nrow(rows) < 1e5) 5 else 1))
    least <- min(least, system.time(check <- run(rows))[["elapsed"]])
  cat(sprintf('{"name":"%s","peer":"%s","wallSeconds":%g,"check":%.12g}\n', name, peer, least, check))
}
for (name in c("schools-small", "schools-large"))
  report(name, "lme4::lmer", function(rows) {
    fit <- lmer(score ~ gcsescore + gender + (1 | school), rows)
    ranef(fit, condVar = TRUE)
    sigma(fit)
  })
if (requireNamespace("rdrobust", quietly = TRUE))
  for (name in c("cutoff-small", "cutoff-large"))
    report(name, "rdrobust", function(rows) suppressWarnings(rdrobust::rdrobust(rows$enrolled, rows$margin))$se[3])
