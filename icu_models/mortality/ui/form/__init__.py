"""The patient form that Mortality risk and Compare scores share."""
