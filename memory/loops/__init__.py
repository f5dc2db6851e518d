"""Open loops in time.

`recurrence` works out when a repeating loop is due, `moves` reads "move it to Thursday", and
`passing` closes and archives what time has overtaken.
"""
