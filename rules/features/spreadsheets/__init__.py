"""Importing a spreadsheet of any kind of thing, given an `Importer` that says what its columns can mean."""
