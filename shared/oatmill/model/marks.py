"""The signs that readers, layout and the exports all write or recognise in text."""

# The inside of a character class. Symbol fonts put their bullets in the private use area.
BULLETS = "•‣⁃∙·●○◦■□▪▫◆◇♦❖►▶▸➢➣➤➔⮚❑\ue000-\uf8ff"
# These begin a list item too, but say something, so no export replaces them.
CHECK_MARKS = "✓✔☐☒"
