"""The widgets of the mortality pages."""
