"""The table commands that every game shares, and the parser that reads them."""
