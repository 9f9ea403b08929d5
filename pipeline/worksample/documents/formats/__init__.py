"""One reader for each kind of file: `read(data)` yields blocks, or raises InputError with the reason."""
