"""Exponents and indices as plain text: 10⁵, H₂O, and x^(1.5) where Unicode has no such form."""

_RAISED = dict(
    zip(
        "0123456789+-−–‑=()abcdefghijklmnoprstuvwxyz◦∘",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ°°",
        strict=True,
    )
) | {mark: mark for mark in "′″'’*∗†‡°ºª®™"}
_LOWERED = dict(
    zip("0123456789+-−–=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)


def as_script(text: str, raised: bool) -> str:
    forms, sign = (_RAISED, "^") if raised else (_LOWERED, "_")
    if not (inner := text.strip()):
        return text
    letters = "".join(inner.split())
    if all(letter in forms for letter in letters):
        return text.replace(inner, "".join(forms[letter] for letter in letters))
    is_reference = inner.startswith("[") and inner.endswith("]")
    return text if is_reference else text.replace(inner, f"{sign}({inner})")
