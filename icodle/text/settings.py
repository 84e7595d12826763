"""The `text:` section."""

from pydantic import PositiveInt

from icodle.settings import Settings
from icodle.text.rules import TokenRules, token_rules


class TextSettings(Settings):
    lowercase: bool = True
    expand_contractions: bool = True
    keep_punctuation: bool = True
    """Punctuation marks and emoji are tokens. Otherwise they are removed."""
    min_count: PositiveInt = 3
    """How many writers (rows, without groups) must use a word for the model to store it."""
    public: bool = False
    """The text is no secret, so the model may spell the words that it would store as hashes."""

    @property
    def rules(self) -> TokenRules:
        return token_rules(**self.model_dump(exclude={"min_count", "public"}))
