# Makes up a cohort and records what R's packages answer on it. Run in this folder: Rscript make.R
suppressMessages({library(SuperLearner); library(gam)})
set.seed(7)
n <- 400
x <- data.frame(a = rnorm(n), b = runif(n, 20, 90), c = rexp(n), d = rbinom(n, 1, 0.3),
                e = rnorm(n), f = rnorm(n), rare = rbinom(n, 1, 0.02))
x$e <- x$e + x$a
x <- round(x, 2)
y <- rbinom(n, 1, plogis(-3 + x$a + 0.5 * x$a^2 + 0.02 * x$b + 0.8 * x$d - 0.3 * x$c))

fitted <- function(learner, ...) as.vector(learner(y, x, x, binomial(), obsWeights = rep(1, n), ...)$pred)
lasso <- glmnet::cv.glmnet(as.matrix(x), y, family = "binomial")
fits <- data.frame(
  logistic = fitted(SL.glm), stepwise_aic = fitted(SL.stepAIC, k = 2), additive = fitted(SL.gam),
  bayesian_logistic = fitted(SL.bayesglm),
  lasso = as.vector(predict(lasso, as.matrix(x), s = "lambda.min", type = "response")),
  lasso_at_0.02 = as.vector(predict(
    glmnet::glmnet(as.matrix(x), y, "binomial", lambda = 0.02), as.matrix(x), type = "response")))
write.csv(cbind(x, y), "cohort.csv", row.names = FALSE)
write.csv(round(fits, 5), "fitted.csv", row.names = FALSE)

learners <- c("SL.mean", "SL.glm", "SL.gam", "SL.rpart", "SL.randomForest", "SL.nnet")
z <- round(SuperLearner(y, x, family = binomial(), SL.library = learners)$Z, 4)
combined <- method.CC_LS()$computeCoef(z, y, learners, FALSE, rep(1, n))
write.csv(setNames(as.data.frame(z), learners), "cross_validated.csv", row.names = FALSE)
write.csv(data.frame(weight = combined$coef, risk = combined$cvRisk), "weights.csv", row.names = FALSE)
