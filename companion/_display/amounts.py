"""The one way in which an error, or any other measured amount, is written."""


def amount(value: float, digits: int = 3, *, any_unit: bool = False) -> str:
    """Round an error to the digits that mean something.

    The course's own tasks have errors near 1. These get `digits` decimals, so that they line up
    and rounding noise reads as 0. An error in a user's own unit (`any_unit`) may be tiny or huge
    and still matter, so it gets `digits` significant digits at every size.

    Examples
    --------
    >>> [amount(error) for error in (1e-30, 0.0943, 12.34, 94310, 1e12)]
    ['0.000', '0.094', '12.3', '94,300', 'over a million']
    >>> [amount(error, any_unit=True) for error in (1e-30, 0.0943, 12.34, 94310, 1e12)]
    ['1.00e-30', '0.0943', '12.3', '94,300', '1.00e+12']
    """
    if not any_unit and abs(value) < 10:
        return f"{value:z.{digits}f}"
    if not any_unit and abs(value) > 1e6:  # its digits would differ from machine to machine
        return "over a million" if value > 0 else "below minus a million"
    rounded = float(f"{value:.{digits}g}")
    if 10 ** (digits - 1) <= abs(rounded) < 1e9:
        return f"{rounded:z,.0f}"
    return f"{rounded:z#.{digits}g}"
