"""What the product says when it will not guess."""


class Refusal(ValueError):
    """A request that cannot be met. The message names the cause and the cure, for a clinician."""
