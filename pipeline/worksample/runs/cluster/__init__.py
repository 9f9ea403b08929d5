"""The `dask` extra. Nothing outside this package imports Dask."""
