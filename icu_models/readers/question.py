"""An ambiguity that only the user can settle."""

from icu_models.errors import Refusal
from icu_models.readers.mapping import Mapping


class Question(Refusal):
    """The app shows `prompt` and reads again with the chosen option; a command adds the cure."""

    def __init__(
        self, file: str, column: str, prompt: str, cure: str, options: dict[str, Mapping]
    ) -> None:
        super().__init__(f"{file}: {prompt} {cure}")
        self.file = file
        self.column = column
        self.prompt = prompt
        self.options = options
