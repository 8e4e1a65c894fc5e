"""The one scoring path, behind the form, uploads, commands and the Python API."""
