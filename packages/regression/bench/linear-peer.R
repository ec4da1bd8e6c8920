# The workloads that the shared peer script lacks, on its files: Rscript linear-peer.R FOLDER
suppressPackageStartupMessages({ library(data.table); library(fixest) })
setDTthreads(1); setFixest_nthreads(1); setFixest_notes(FALSE)

slopes <- paste0("x", 1:10, collapse = " + ")
time_logit <- function(size, kind, absorbed, rounds) {
  pupils <- fread(file.path(commandArgs(TRUE)[1], paste0("pupils-", size, ".csv")), data.table = FALSE)
  formula <- as.formula(paste("pass ~", slopes, absorbed))
  least <- Inf
  for (round in seq_len(rounds))
    least <- min(least, system.time(fit <- feglm(formula, pupils, "logit", cluster = ~school))[["elapsed"]])
  cat(sprintf('{"workload":"logit-%s%s","peer":"fixest::feglm","wallSeconds":%g,"check":{"x1":%.12g,"seX1":%.12g}}\n',
              size, kind, least, coef(fit)[["x1"]], se(fit)[["x1"]]))
}
time_logit("31k", "", "", 5)
time_logit("31k", "-fe1", "| school", 5)
time_logit("1m", "", "", 2)
time_logit("1m", "-fe1", "| school", 2)
