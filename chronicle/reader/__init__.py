"""The reader: a small multilingual transformer that points at the words that give a line's facts."""
