"""Rounding whole numbers, without the error that floats would bring."""


def divide_up(number: int, divisor: int) -> int:
    """The quotient, rounded up."""
    return -(-number // divisor)


def round_up(number: int, step: int) -> int:
    """The next multiple of `step`, or the number if it is one."""
    return divide_up(number, step) * step
