"""An ambiguity that only the user can settle."""

from collections.abc import Iterable
from dataclasses import replace

from icu_models.errors import Refusal
from icu_models.readers.mapping import UNANSWERED, Mapping, meanings_of

LEAVE_OUT = "leave this column out"


class Question(Refusal):
    """The app shows `prompt` and reads again with the chosen option.

    A command prints the cure too, and the `draft` of a mapping where the cure is one.
    """

    def __init__(
        self,
        file: str,
        column: str,
        prompt: str,
        cure: str,
        options: dict[str, Mapping],
        draft: Mapping | None = None,
    ) -> None:
        super().__init__(f"{file}: {prompt} {cure}")
        self.file = file
        self.column = column
        self.prompt = prompt
        self.options = options
        self.draft = draft
        self.further: list[Question] = []

    def __str__(self) -> str:
        questions = [self, *self.further]
        lines = list(dict.fromkeys(question.args[0] for question in questions))
        if drafts := [(each.column, each.draft) for each in questions if each.draft]:
            whole = drafts[0][1]
            for column, draft in drafts:
                whole = replace(whole, columns=whole.columns | {column: draft.columns[column]})
            lines += ["Save this mapping, complete it, and give it as --mapping:", whole.to_text()]
        return "\n".join(lines)


class WordsQuestion(Question):
    """What each of a column's words or codes means. `words` holds those known so far."""

    def __init__(
        self, file: str, column: str, target: str, words: dict[str, str], mapping: Mapping
    ) -> None:
        self.target = target
        self.words = words
        self.meanings = meanings_of(target)
        self._mapping = mapping
        self.column = column
        unknown = ", ".join(f'"{word}"' for word in words if words[word] == UNANSWERED)
        choices = ", ".join(self.meanings) if len(self.meanings) < 9 else "a category of the manual"
        super().__init__(
            file,
            column,
            f'"{column}", read as {target}, holds {unknown}. What does each mean?',
            f'In the mapping, replace each "{UNANSWERED}" with one of: {choices}.'
            + " Yes is death in hospital." * (target == "died"),
            {LEAVE_OUT: mapping.with_column(column, "")},
            self.answered(words),
        )

    def answered(self, meanings: dict[str, str]) -> Mapping:
        return self._mapping.amended(self.column, self.target, values=meanings)


def ask_together(questions: Iterable[Question | None]) -> None:
    """Raise the first. A command names the others too, so that one mapping answers them all."""
    if asked := [question for question in questions if question]:
        asked[0].further = asked[1:]
        raise asked[0]
