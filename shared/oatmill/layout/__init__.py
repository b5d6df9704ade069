"""Layout turns words with boxes into elements in reading order. It reads no file and keeps no state.

`arrange` does all that one page can tell. `document` does what needs the whole document.
"""
