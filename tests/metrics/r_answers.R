# Writes r_answers.json: made-up cohorts, and what pROC, rms and Hmisc say of them.
# Run from this folder: Rscript r_answers.R
suppressMessages({
  library(pROC)
  library(rms)
  library(Hmisc)
})

cohort <- function(seed, n, digits, shift, stretch) {
  set.seed(seed)
  log_odds <- rnorm(n, -1.8, 1.3)
  rounded <- function(x) pmin(pmax(round(plogis(x), digits), 10^-digits), 1 - 10^-digits)
  list(
    y = rbinom(n, 1, plogis(log_odds)),
    updated = rounded(shift + stretch * log_odds + rnorm(n, 0, 0.3)),
    initial = rounded(log_odds + 0.8 + rnorm(n, 0, 1))
  )
}

answers <- function(data) {
  y <- data$y
  curve <- function(risk) roc(y, risk, levels = 0:1, direction = "<")
  test <- roc.test(curve(data$updated), curve(data$initial), method = "delong", paired = TRUE)
  cox <- val.prob(data$updated, y, pl = FALSE)
  gain <- improveProb(data$initial, data$updated, y)
  log_odds <- qlogis(data$updated)
  wald <- function(...) {
    fit <- glm(..., family = binomial, control = glm.control(epsilon = 1e-15, maxit = 100))
    unname(cbind(coef(fit), confint.default(fit)))
  }
  line <- wald(y ~ log_odds)
  normal <- function(value, se) value + c(0, -1, 1) * qnorm(0.975) * se
  c(data, list(
    auroc = as.numeric(ci.auc(curve(data$updated), method = "delong"))[c(2, 1, 3)],
    auroc_difference = c(-diff(unname(test$estimate)), test$conf.int),
    auroc_p = test$p.value,
    val_prob = as.list(cox[c("Intercept", "Slope", "U", "U:p", "Brier")]),
    intercept = line[1, ],
    slope = line[2, ],
    intercept_at_slope_1 = wald(y ~ offset(log_odds))[1, ],
    nri = normal(gain$nri, gain$se.nri),
    idi = normal(gain$idi, gain$se.idi),
    proportion = as.numeric(binconf(sum(y), length(y), method = "wilson"))
  ))
}

cohorts <- list(
  distinct = cohort(1, 600, 6, 0, 1),
  heavily_tied = cohort(2, 500, 1, 0, 1),
  miscalibrated = cohort(3, 400, 3, 1.5, 1.8),
  small = cohort(4, 40, 2, 0, 0.7)
)
packages <- c("pROC", "rms", "Hmisc")
jsonlite::write_json(
  list(
    versions = as.list(sapply(packages, function(name) format(packageVersion(name)))),
    cohorts = lapply(cohorts, answers)
  ),
  "r_answers.json",
  digits = 12, auto_unbox = TRUE
)
