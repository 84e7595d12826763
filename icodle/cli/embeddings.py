"""`icodle embeddings`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from icodle.cli.options import TextColumn
from icodle.errors import IcodleError, suggest

app = typer.Typer(help="List, fetch, train and inspect word vectors.", no_args_is_help=True)


@app.command("list")
def list_published() -> None:
    """Show the published vectors that can be used by name."""
    from icodle.embeddings.published import PUBLISHED
    from icodle.output.columns import aligned

    rows = [("name", "words", "download", "licence", "fetched")]
    for each in PUBLISHED.values():
        fetched = "yes" if each.entry.is_dir() else "no"
        rows.append((each.name, f"{each.words:,}", f"{each.megabytes:,} MB", each.licence, fetched))
    print(*aligned(rows, left=(0, 3, 4)), sep="\n")


@app.command()
def fetch(names: Annotated[list[str], Argument(help="Names from `embeddings list`.")]) -> None:
    """Download published vectors now, so that training needs no network."""
    from icodle.embeddings.published import PUBLISHED

    for name in names:
        if name not in PUBLISHED:
            raise IcodleError(
                f'No published vectors are named "{name}". {suggest(name, PUBLISHED)}'
            )
    for name in names:
        vectors = PUBLISHED[name].open()
        print(f"{name}: {len(vectors.words):,} words, {vectors.width} dimensions")


@app.command()
def train(
    files: Annotated[list[Path], Argument(help="Tables or text files. No labels are needed.")],
    out: Annotated[
        Path, Option(help="The file to write: word2vec binary if .bin, or else text.")
    ] = Path("embeddings/cbow.txt"),
    width: Annotated[int, Option(min=1, max=10_000, help="Dimensions of each vector.")] = 100,
    min_count: Annotated[int, Option(min=1, help="How many writers must use a word.")] = 3,
    seed: int = 1,
    column: TextColumn = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace vectors that were trained earlier.")
    ] = False,
) -> None:
    """Train word2vec (CBOW) vectors on your own text."""
    from icodle.embeddings.corpus import train_on_files
    from icodle.embeddings.files import write_vectors
    from icodle.output.folder import Output

    # A folder of vectors has files from many runs, so each has a record of its own.
    output = Output(out.parent, f"vectors-{out.name}")
    output.check([out.name])
    if out.exists() and not overwrite:
        raise IcodleError(f"{out}: this already exists. Choose another --out, or add --overwrite.")
    vectors = train_on_files(files, column, width=width, seed=seed, min_count=min_count)
    with output.writing() as new:
        write_vectors(vectors, new / out.name)
    print(f"{out}: {len(vectors.words):,} words, {vectors.width} dimensions")


@app.command()
def inspect(
    source: Annotated[str, Argument(metavar="FILE", help="A vector file or a published name.")],
    word: Annotated[
        list[str] | None, Option(help="Show this word's nearest words. May be repeated.")
    ] = None,
    data: Annotated[Path | None, Option(help="Show coverage of this table or text file.")] = None,
    column: TextColumn = None,
    top: Annotated[int, Option(min=1, help="How many nearest or missing words to show.")] = 10,
) -> None:
    """Show the format, size and nearest words of vectors, and how well they cover your data."""
    from icodle.embeddings.corpus import coverage
    from icodle.embeddings.published import open_vectors

    vectors = open_vectors(source)
    covered = coverage(vectors, data, column) if data else None
    print(f"Format: {vectors.format}")
    print(f"Size: {len(vectors.words):,} words, {vectors.width} dimensions")
    examples = [each for each in ("sad", "failure", "always") if vectors.rows([each])[0] >= 0]
    for each in word or examples or vectors.most_frequent(1):
        nearest = [f"{_shown(w)} {cosine:.2f}" for w, cosine in vectors.nearest(each, top)]
        absence = "not in these vectors" if vectors.rows([each])[0] < 0 else "none"
        print(f"Nearest to {_shown(each)}: {', '.join(nearest) or absence}")
    if covered:
        print(
            f"Coverage: {covered.of_running_words:.1%} of {covered.words.total():,} running words, "
            f"{covered.of_distinct_words:.1%} of {len(covered.words):,} distinct words"
        )
        missing = [f"{_shown(w)} ({count:,})" for w, count in covered.missing.most_common(top)]
        print(f"Commonest missing: {', '.join(missing) or 'none'}")


def _shown(word: str) -> str:
    """Control characters in a file's words must not reach the terminal."""
    return word if word.isprintable() else ascii(word)
