# Writes r_audit.json: made-up cohorts and units, and what surveillance, metafor and R's own
# Poisson functions say of them. Run from this folder: Rscript r_audit.R
suppressMessages({
  library(surveillance)
  library(metafor)
})

both <- function(p) rbind(p, 1 - p)
shifted <- function(p, odds_ratio) plogis(qlogis(p) + log(odds_ratio))
bernoulli <- function(y, size, mu, log = FALSE) dbinom(y[1], size, mu[1], log = log)

chart <- function(y, risk, odds_ratio, limit) {
  series <- sts(observed = cbind(y, 1 - y), population = matrix(1, length(y), 2), multinomialTS = TRUE)
  control <- list(
    range = seq_along(y), h = limit, pi0 = both(risk), pi1 = both(shifted(risk, odds_ratio)),
    dfun = bernoulli, ret = "value"
  )
  run <- categoricalCUSUM(series, control)
  list(
    odds_ratio = odds_ratio, limit = limit, path = round(upperbound(run)[, 1], 7),
    signals = I(which(alarms(run)[, 1] > 0))
  )
}

# The chance of a false alarm within a series, by Markov chain and not by simulation.
# The chain rounds each step to sixths of its grid, which biases the drift over a long series.
# So the risks, of 5% to 55%, are ones whose steps need no rounding.
GRID <- log(2) / 16
risks_for <- function(odds_ratio) (odds_ratio^((c(1, 3, 7) + 1 / 6) / 16) - 1) / (odds_ratio - 1)
ROUNDS <- c(300, 10000)
false_alarms <- function(odds_ratio, limit) {
  g <- round(limit / GRID) + 1
  step <- function(p) {
    LRCUSUM.runlength(
      matrix(p), matrix(p), matrix(shifted(p, odds_ratio)), h = limit, dfun = bernoulli, n = 1, g = g
    )$P[1, , ]
  }
  cycle <- Reduce(`%*%`, lapply(risks_for(odds_ratio), step))
  states <- Reduce(function(state, i) state %*% cycle, seq_len(max(ROUNDS)), diag(g + 1)[1, ], accumulate = TRUE)
  sapply(ROUNDS, function(rounds) states[[rounds + 1]][g + 1])
}

run_lengths <- function(odds_ratio, limits = log(2) * c(6, 9, 12, 15)) {
  chances <- sapply(limits, false_alarms, odds_ratio = odds_ratio)
  list(odds_ratio = odds_ratio, risks = risks_for(odds_ratio), rounds = ROUNDS, limits = limits, chances = chances)
}

cohort <- function(seed, n, centre, odds_ratio) {
  set.seed(seed)
  risk <- pmin(pmax(round(plogis(rnorm(n, centre, 1.3)), 3), 0.001), 0.999)
  y <- rbinom(n, 1, shifted(risk, ifelse(seq_len(n) > n / 3, odds_ratio, 1)))
  list(y = y, risk = risk, charts = list(chart(y, risk, 2, 3), chart(y, risk, 0.5, 3)))
}

# Spiegelhalter's appendix A.1.1, on R's Poisson distribution.
limit <- function(p, expected) {
  r <- qpois(p, expected)
  pmax(r - (ppois(r, expected) - p) / dpois(r, expected), 0) / expected
}

units <- function(seed, n, spread) {
  set.seed(seed)
  expected <- exp(runif(n, log(0.5), log(3000)))
  observed <- rpois(n, expected * exp(rnorm(n, 0, spread)))
  # metafor measures spread around the pooled ratio, so that is made 1.
  expected <- expected * sum(observed) / sum(expected)
  test <- function(...) mapply(function(o, e) list(poisson.test(o, e, ...)), observed, expected)
  p_value <- function(side) sapply(test(alternative = side), `[[`, "p.value")
  list(
    observed = observed, expected = expected, interval = t(sapply(test(), `[[`, "conf.int")),
    p_above = p_value("greater"), p_below = p_value("less"),
    limits = lapply(c(0.025, 0.975, 0.001, 0.999), limit, expected),
    between = rma(observed / expected, 1 / expected, method = "DL")$tau2
  )
}

answers <- list(
  versions = sapply(c("stats", "surveillance", "metafor"), function(p) format(packageVersion(p)), simplify = FALSE),
  cohorts = list(cohort(1, 400, -1.8, 3), cohort(2, 400, -1, 0.3), cohort(3, 250, -2.5, 1)),
  false_alarms = list(run_lengths(2), run_lengths(0.5)),
  units = list(units(1, 40, 0.3), units(2, 12, 0), units(3, 4, 0.5))
)
jsonlite::write_json(answers, "r_audit.json", digits = 12, auto_unbox = TRUE)
