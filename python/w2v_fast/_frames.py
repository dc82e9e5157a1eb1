"""Opens data frames and Parquet files as Arrow streams, with only the columns that are needed."""

from collections.abc import Callable
from typing import Any, TypeAlias

Needed: TypeAlias = Callable[[list[str]], list[str]]
# Returns something that has __arrow_c_stream__.
Opener: TypeAlias = Callable[[Needed], Any]


def is_of(library: str, value: object) -> bool:
    """Tells without importing the library."""
    return any(kind.__module__.partition(".")[0] == library for kind in type(value).__mro__)


def import_pyarrow(what: str) -> Any:
    try:
        import pyarrow
    except ImportError as error:
        raise ImportError(f"{what} needs pyarrow: pip install 'w2v-fast[parquet]'") from error
    return pyarrow


def from_pandas(frame: Any, needed: Needed) -> Any:
    pyarrow = import_pyarrow("a pandas data frame")
    columns = {str(name): column for name, column in frame.items()}
    for name in frame.index.names:
        if name is not None:
            columns.setdefault(str(name), frame.index.get_level_values(name))

    def convert(column: Any) -> Any:
        try:
            return pyarrow.array(column, from_pandas=True)
        except (pyarrow.ArrowException, OverflowError):
            # Spreadsheets give columns that mix numbers with strings.
            return pyarrow.array(column.astype("string"), from_pandas=True)

    return pyarrow.table({name: convert(columns[name]) for name in needed(list(columns))})


def opener(data: Any) -> Opener | None:
    """None if the data is not a table or one of Arrow's columns."""
    if is_of("pandas", data):
        if data.ndim == 2:
            return lambda needed: from_pandas(data, needed)
        # A Series of Python's own objects is read as any other iterable is.
        if getattr(data.dtype, "storage", None) != "pyarrow":
            return None
    if is_of("polars", data) and hasattr(data, "get_columns"):
        return lambda needed: data[needed(data.columns)]
    if hasattr(data, "__arrow_c_stream__"):
        return lambda _: data
    if hasattr(data, "__arrow_c_array__"):
        pyarrow = import_pyarrow("an Arrow array")
        return lambda _: pyarrow.chunked_array([pyarrow.array(data)])
    return None


def parquet_opener(path: str, batch_rows: int) -> Opener:
    pyarrow = import_pyarrow("Parquet")
    from pyarrow import parquet

    def open_file(needed: Needed) -> Any:
        file = parquet.ParquetFile(pyarrow.OSFile(path), pre_buffer=False)
        names = needed(file.schema_arrow.names)
        schema = pyarrow.schema([file.schema_arrow.field(name) for name in names])
        batches = file.iter_batches(batch_rows, columns=names)
        return pyarrow.RecordBatchReader.from_batches(schema, batches)

    return open_file
