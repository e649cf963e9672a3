"""The training loop alone, in this process, on the reference text. Accuracy is by CSLS: hakimi's as trained,
and the default method's after its mapping.
"""

from collections.abc import Iterator

from harness import Bench, Row
from reference import reference_text, train_ours, word_lists


def curve(bench: Bench) -> Iterator[Row]:
    text, tokens = reference_text(bench, bench.pick(40_000, 1_000_000, 5_000_000))
    lists, epochs = word_lists(bench), bench.pick(1, 1, 2)
    counts = sorted({bench.threads, *(2**power for power in range(bench.threads.bit_length()))})
    for method in ("korpu", "hakimi"):
        seconds = {}
        for threads in counts:
            measured = train_ours(method, epochs, text, lists, threads)
            seconds[threads] = measured["seconds"]
            yield {
                "Method": method,
                "Size": f"{tokens:,} tokens x {epochs}",
                "Threads": threads,
                "Tokens/s": round(tokens * epochs / seconds[threads]),
                "Speed-up": seconds[1] / seconds[threads],
                "Accuracy": measured["accuracy"],
            }
