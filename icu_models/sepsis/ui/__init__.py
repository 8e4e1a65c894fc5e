"""The widgets of the Sepsis trajectory page."""
