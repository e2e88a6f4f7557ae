"""Rounding whole numbers, without the error that floats would bring."""


def divide_up(number: int, divisor: int) -> int:
    """The quotient, rounded up."""
    return -(-number // divisor)
