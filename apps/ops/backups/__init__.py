"""One zip with the rows, the files and the keys. Either database reads what the other wrote."""
