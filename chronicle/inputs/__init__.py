"""Files, feeds and references to records.

`formats` turns a file into rows of named fields. `news` makes articles of those, and `references` dated
entries. `web` fetches. To add a format, write its parser and list it in `formats.registry.FORMATS`.
"""
