"""Check the statistics against known truths: `python -m benchmarks.validation`.

Prints a table, and exits with status 1 if any study misses its target.
"""

from benchmarks.validation import played, seats, synthetic

STUDIES = [*synthetic.STUDIES, *seats.STUDIES, *played.STUDIES]


def main() -> int:
    width = max(len(study.name) for study in STUDIES)
    print(f"| {'study':{width}} | repetitions | measured | target   | result |")
    print(f"| {'-' * width} | ----------: | -------: | -------- | ------ |")
    missed = False
    for study in STUDIES:
        rate = study.measure(study.repetitions)
        low, high = study.target
        met = low <= rate <= high
        missed |= not met
        target = f"{100 * low:.0f}-{high:.0%}"
        print(
            f"| {study.name:{width}} | {study.repetitions:11,} | {rate:8.1%} | {target:8} "
            f"| {'ok' if met else 'MISS':6} |",
            flush=True,
        )
    return int(missed)
