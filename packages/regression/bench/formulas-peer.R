# Times fixest on the cases that formulas.bench.ts lists: Rscript formulas-peer.R FOLDER
suppressPackageStartupMessages({ library(data.table); library(fixest) })
setDTthreads(1); setFixest_nthreads(1); setFixest_notes(FALSE)
folder <- commandArgs(TRUE)[1]

cases <- fread(file.path(folder, "cases.csv"), na.strings = "")
for (file in unique(cases$file)) {
  rows <- fread(file.path(folder, file), data.table = FALSE)
  for (k in which(cases$file == file)) {
    vcov <- switch(cases$errors[k], iid = "iid", hc1 = "hetero", clustered = ~school)
    least <- Inf
    for (round in seq_len(cases$rounds[k])) {
      began <- Sys.time()
      fit <- feols(as.formula(cases$formula[k]), rows, vcov = vcov)
      if (isTRUE(fit$is_iv) || isTRUE(fit$iv)) fitstat(fit, "ivwald")
      least <- min(least, as.numeric(Sys.time() - began, units = "secs"))
    }
    cat(sprintf('{"seconds":%g,"estimate":%.12g,"error":%.12g}\n', least, coef(fit)[["x2"]], se(fit)[["x2"]]))
  }
}
