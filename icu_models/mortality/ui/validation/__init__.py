"""The widgets of the page that validates the models on a cohort."""
