"""Marks that carry through anydoc what it would drop. They are Unicode noncharacters."""

RAISED, LOWERED, SCRIPT_END = "\ufdd0", "\ufdd1", "\ufdd2"
SLIDE = "\ufdd3"
TEX, TEX_END = "\ufdd4", "\ufdd5"  # around LaTeX, written in hexadecimal
