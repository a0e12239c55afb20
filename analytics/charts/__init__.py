"""Figures drawn from stored results, as plain data: Plotly's own classes are slow to build."""


def library_source() -> str:
    from plotly.offline import get_plotlyjs

    return get_plotlyjs()
