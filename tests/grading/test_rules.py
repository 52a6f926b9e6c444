import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.grading.rules import by_rules
from apps.grading.types import Typed

LABELLED = Path(__file__).parent / "data" / "typed-answers.jsonl"
ROWS = [json.loads(line) for line in LABELLED.read_text(encoding="utf-8").splitlines()]
MAY_STAY_OPEN = {"near_opposite", "negation", "no_answer", "alternatives", "instruction"}


def verdict(*fields):
    grade = by_rules(Typed(*fields))
    return grade and grade.verdict


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['id']}-{row['kind']}")
def test_rules_agree_with_the_labelled_answers(row):
    fields = ("question", "expected", "answer", "lang", "subject_is_language")
    found = verdict(*(row[name] for name in fields))
    may_stay_open = row["needs_model"] or row["kind"] in MAY_STAY_OPEN
    assert found == row["verdict"] or (found is None and may_stay_open)


def cases(table):
    """Lines of `lang | expected | answer | question`; a `*` after lang marks a language subject."""
    found = []
    for line in table.strip().splitlines():
        lang, expected, answer, *question = (cell.strip() for cell in line.split("|"))
        fields = ("".join(question), expected, answer, lang[:2], lang.endswith("*"))
        found.append(pytest.param(fields, id=line.strip()))
    return found


RIGHT = r"""
en | **Jupiter** | jupiter
en | the ***red*** _planet_ | The red planet
en | **12** | 12.
en | `print()` | print()
en | `a*b*c` | a*b*c
en | $H_2O$ | H2O
en | $H_2O$ | h₂o
en | $H_2O$ | H_2O
en | $\mathrm{C_6H_{12}O_6}$ | C6H12O6
en | $\text{CO}_2$ | CO2
en | $Fe^{3+}$ | Fe3+
en | $\alpha$ | α
en | $x \leq 3$ | 3 >= x
en | $5\,\text{kg}$ | 5000 g
en | $[2, 7)$ | [2,7)
en | $\{1, 2\}$ | {1, 2}
de* | [[de:der **Hund**]] | der Hund
en | 9 kcal | 9 Cal
en | 3.00 | 3,00 | Round 2.996 to two decimal places
en* | I live in London. | I live in London | Correct the sentence: i live in london
en | 1234567.5 | 1,234,567.5
de | 1234,5 | 1.234,5
de | 1000000 | 1.000.000
de | 1000000 | 1'000'000
es | 25000 | 25 000
es | 1234.56 | 1.234,56
en | 0.125 | 0,125
en | 1.5 | 1,5
en | 0.5 | .5
en | 5 | +5
en | 5 | 5.
en | 56 | 56!
en | 0 | -0
en | -0.5 | –1/2
en | 1/2 | 0.5 | What is 1/4 + 1/4?
en | 1.5 | 1 1/2
en | 1.5 | 1½
es | 0,75 | ¾
de | 0,25 | 25 %
de | 25 % | 25 Prozent
es | 12,5 % | 1/8
en | 25% | 25 | What percent of 80 is 20?
en | 0.5 | 0.50 | Write 1/2 as a decimal.
en | 300000000 | 3e8
en | 3e8 m/s | 3 × 10⁸ m/s
de | 0,001 | 1·10^-3
en | 8 | eight
en | 21 | Twenty-one
es | 16 | dieciseis
de | 21 | einundzwanzig
en | 5 | x = 5
en | x = -2 | x=−2
en | $\frac{3}{4}$ | 0.75
en | \(x^{2} + 1\) | 1 + x²
en | 1 km | 1000 metres
en | 1 kg | 1,000 g
de | 2,5 kg | 2.500 g
de | 2 h | 120 Minuten
de | 2 Tage | 48 Stunden
es | 2 horas | 120 minutos
es | 3 km | 3 kilómetros
en | 500 mL | 0.5 l
en | 500 ml | 500 ML
en | 5 mg | 5 MG
en | 50 μg | 50 ug
en | 1 cm³ | 1 ml
en | 1 m² | 10000 cm2
de | 6 m² | 6 Quadratmeter
en | 36 km/h | 10 m/s
en | 9.8 m/s² | 9.8 metres per second squared
en | 100 °C | 212 °F
en | 0 °C | 273.15 K
en | 100 °C | 100°c
es | 100 °C | 100 grados centígrados
en | 90° | 90 degrees
en | 1 ft | 12 inches
en | 1 lb | 16 oz
en | 2 lb | 2 pounds
es | 2 l | 2 lts
en | x = 5 | 5 = x
en | 1 kWh | 3.6 MJ
en | 4.7 kΩ | 4700 ohms
en | 5 mmol/L | 5 mM
en | 12000 | 12000 m | How many metres are in 12 km?
en | 500 mg | 500 | Give the dose in mg.
en | 12 | 12 apples | How many apples are left?
en | $6 | 6 dollars
de | 4,50 € | 4,5 Euro
en | x/2 | 0.5x
en | x^2 + 2x + 1 | (x+1)² | Give the area of a square with side x+1.
en | (x-3)(x+3) | (3+x)(x-3) | Factor x^2 - 9.
en | x^2+2x+1 | 1 + 2*x + x**2 | Expand (x+1)^2.
de | 2ab | 2·b·a
de | 2ab | 2ba
en | x*y | yx
en | cos(x) | cos x
en | 2x+2 | 2X + 2
en | y = 2x + 1 | 1+2x
en | 2x | x+x
en | -(x-1) | 1-x
en | 2πr | 2*pi*r
en | 2 cos(2x) | cos(x+x)*2
en | m*a | a·m
es | 1/x | x^-1
en | H₂O | h2o
en | DNA | dna
en | NaCl | NACL
en | CoCl2 | cocl2
en | Fe3+ | Fe³⁺
en | (2, 3) | (2,3)
de | 2, 3, 5, 7 | 2,3,5,7
en | T4 | t4
en | No | NO
en | Au | au | What is the symbol for gold?
en | T cell | t cell
en | I | i
en | the liver | liver
de | Erde | die Erde
de | Köln | Koeln
de | Straße | Strasse
es | España | espana
en | 1914–1918 | 1914 - 1918
en | red, green | red,green
en | Hamlet | “Hamlet”
es* | ¿Cómo estás? | cómo estás
de* | Straße | STRASSE
en | 250 mg | 0.25 g | A 500 mg dose is reduced by half. What is it now?
es | 500 mg | 0,5 g | La dosis se reduce a la mitad. ¿Cuál es?
de | 0,5 m | 50 cm | Wie lang ist die kürzeste Seite?
es | 1,5 kg | 1500 grs
en | 2000 m | 2 kms
es | $5 | 5 pesos
en | 90 min | 1 h 30 min
es | 1 hora y 30 minutos | 1,5 h
de | 90 min | 1 Std. 30 Min.
de | 150 cm | 1 m 50 cm
en | x > 3 | 3 < x
en | x ≥ 0.5 | x >= .50
en | a^2+b^2=c^2 | c² = b² + a²
"""

WRONG = """
en | **12** | 13
en | 1,500 | 1.500
de | 1.500 | 1,5
de | 2,5 | 25
en | 2.5 | 2
en | 1789 | 1790
en | 100 | 1000
en | 3.14 | 3.41
en | 0.5 | 0.05
en | 0.5 | 0.6
en | 1/2 | -1/2
en | 50% | 5%
es | 0,5 | 0,5 %
en | 102 | 10²
en | 11/2 | 1½
en | 8 | nine
en | 12 apples | 13 apples
en | 5 mW | 5 MW
en | 5 mg | 5 g
en | 8 oz | 8 lb
en | 5 mg | 5 Mg
en | 5 mg | 5 ml
en | 6 m² | 6 m
en | 2 m² | 200 cm
en | 0.5x | 0.25x
en | 56 | 54!
en | 1 m² | 100 cm²
en | 10 m/s | 10 km/h
en | 100 °C | 100 °F
de | 90 min | 1,3 h
en | 8 MB | 8 Mb
en | 12000 | 1200 m | How many metres are in 12 km?
en | 2x | 2
en | 2x | x^2
en | x-1 | 1-x
en | -x^2 | (-x)^2
en | a/b | b/a
en | (a+b)^2 | a^2+b^2
en | R - r | r - R
en | 2πr | πr^2
es* | él | el
es* | sí | si
es* | hacia | hacía
es* | papá | papa
es* | público | publico
es* | cálculo | calculo
es* | continúo | continuo
de* | Mütter | Mutter
de* | würde | wurde
de* | Maße | Masse
en | 90 min | 1 h 20 min
en | 10 units | 10 mL
en | -sin(x) | sin(x)
en | 2e^(2x) | e^(2x)
en | x > 3 | x < 3
en | x > 3 | 3 ≥ x
de | 1,125 | 1125 | Was ist 9 durch 8 als Dezimalzahl?
"""

FOR_A_TEACHER = r"""
en | 1/2 | 2/4 | What is the chance of heads?
en | 3/4 | 75% | What fraction is left?
en | 0 K | 0 °C
en | [2,7) | (2,7]
en | [2,7] | (2,7)
en | (4,2) | (4,20)
de | (4,2) | (4,20)
de | (4,2) | 4,2
en | 4,2 | 4,20
en | (x+1,2) | (x+1,20)
en | [5] | 5
en | $\{1, 2\}$ | (1, 2)
en | 3.10 | 3.1 | Which Python version added match?
en | 3.1 | 3.10 | Which Python version added OrderedDict?
en | 5.0 | 5 | What does 10 / 2 print?
en | 2.50 g | 2.5 g
en | 20/20 | 1 | What is normal vision?
en | 20/20 | 100%
en | 3 - 1 | 4 - 2 | How did the final end?
en | 7 | 5 | Tell me a prime below 10.
es | 7 | 5 | ¿Cuál es un primo menor que 10?
en | 3/4 | 0.75 | Say 75% another way.
en | `__init__` | init
en | __init__ | init
en | $10_2$ | 102
en | $HOME/$USER | HOME/USER
en | A-U-G | A-G-U
en | 2-4-1-3 | 2-1-4-3
en | f'(x) = 2x | f(x) = 2x
en | 0 °C | 273 K
en | 2x3 | 3x2 | What is the order of this matrix?
en | 3.00 | 3 | Round 2.996 to two decimal places
en | 3x² | 3x2
en | 6.022 × 10^23 | 6.023 × 10^23
es* | ¿Tú comes? | Tú comes. | Convierte en pregunta: Tú comes.
en* | I live in London. | i live in london | Correct the sentence: i live in london
es | 1500 | 1,500
es | 1,5 | 1.500
de | 3.142 | 3,142 | Pi auf drei Nachkommastellen?
en | 1/3 | 0.33
en | 3.14 | 3.14159
en | 9.81 m/s² | 10 m/s²
en | 299792 km/s | 300,000 km/s
en | 1 mile | 1.6 km
en | 1 kB | 1024 bytes
en | 8 oz | 237 mL
en | £5 | 5 pounds
en | 100 mg/dL | 5.5 mmol/L
en | 100 °C | 100°
en | 5 K | 5 °C | By how much does the temperature rise?
en | 5 MW | 5 mw
en | 2 h | 120 m
en | 5 mg | 5
en | 50% | 50
en | 60 | 60 hours | How many minutes are in an hour?
en | 1500000 | 1.5 million
en | 5000 | 5k
en | 4 | 4th
en | 17:00 | 5 pm
en | 80 | 75 | Roughly how many years do people live?
en | 11 | 13 | Name a prime above 10.
de | 12 | 18 | Nenne ein Vielfaches von 6.
en | 1/2 | 2/4 | Simplify 4/8.
en | 4 1/6 | 4 2/12 | Give it as a mixed number in lowest terms.
es | 3/4 | 0,75 | Escribe 0,75 como fracción.
de | 0,25 | 1/4 | Schreibe 25 % als Dezimalzahl.
en | 500 mg | 0.5 g | How many milligrams is that?
en | 120 min | 2 h | 2 h = ?
en | 56 | 7*8 | What is seven times eight?
en | 7 | 56/8
en | 2^3 * 3 | 24 | Give the prime factorization of 24.
en | 2x+2 | 2(x+1) | What is 2(x+1) without brackets?
de | x^2-1 | (x+1)(x-1) | Multipliziere aus.
en | x^2 + C | x^2
en | x/2 | 1/2x
en | x/3 | 0.33x
en | sqrt(8) | 2 sqrt(2)
en | π | 3.14
en | 1 | sin(x)^2 + cos(x)^2
en | -1 | i^2
en | x = 5 | y = 5
en | 4 | 9^9^9^9
en | 4 | 1/0
en | 120 | 5!
en | 5! | 5
en | n! | n
en | 1914-1918 | 1910-1914
en | 1914-1918 | 1914-18
en | 1960s | 60s
en | 12/10/1492 | 10/12/1492
en | 0101 | 101
en | 2,3 | 3,2
es | 1, 5 | 1,5
en | listen | silent
en | he/she | she/he
en | CO2 | 2CO
en | C++ | C
en | x ≠ 1 | x = 1
en | Co | CO | What is the symbol for cobalt?
en | Co | CO | Cobalt?
en | COCl2 | CoCl2
en | CoO | COO
es | (1,5, 2) | (1, 5,2)
en | Aa | aa
en | AaBbCcDd | AABBCCDD
en | git add . | git add
en | ls -R | ls -r
en | println! | println | Which macro prints a line?
en | mW | MW
en | Paris | paris | Capitalize this word.
en | atypical | a typical
en | A positive | positive
es | El Salvador | Salvador
de | der See | die See
es* | veintiuno | 21
es* | por qué | porque
de* | der Hund | Hund
de* | Sie | sie
es | 5 pesos | 5 dólares
en | 5 g | 5 gr
en | 1000 IU | 25 mcg
en | 120/80 | 150/100 | What is a normal blood pressure?
en | 3/4 | 6/8 | What is the time signature of a waltz?
de | 1/2 | 2/4 | Kürze 4/8.
en | 90 min | 1 h 30 min | How many minutes are in 1.5 hours?
en | 1 h 30 min | 90 min | Convert it to hours and minutes.
en | 90 min | 1 h 30 m
en | x > 3 | 2x > 6
en | x^2+2x+1 = 0 | (x+1)^2 = 0 | Expand the left side.
en | sin(π) | -sin(π)
en | p < 0.05 | p ≤ 0.05
en | a(b+c) = ab+ac | ab+ac = ab+ac
en | 3*4 = 12 | 12 = 12
en | PA = LU | AP = UL
en | ls > out | out < ls
en | 169.7 sin(377t) | 170 sin(377t)
en | i | -i
en | e^x | 2e^x | Give a function that equals its own derivative.
en | x > 3 | 3 < x | Rewrite 3 < x with x on the left.
en | C*e^(2x) | 2C*e^(2x)
en | 1/2 | 2/4 | What can 4/8 be reduced to?
es | 3/4 | 6/8 | ¿Cómo se reduce 12/16?
en | 8 min 20 s | 8 min
en | 2 h 15 min | 2.25 h | Give 135 minutes in hours and minutes.
en | 4 | __import__("os").getcwd()
"""


@pytest.mark.parametrize("fields", cases(RIGHT))
def test_another_spelling_of_the_right_answer_is_correct(fields):
    assert verdict(*fields) == "correct"


@pytest.mark.parametrize("fields", cases(WRONG))
def test_a_provable_difference_is_wrong(fields):
    assert verdict(*fields) == "wrong"


@pytest.mark.parametrize("fields", cases(FOR_A_TEACHER))
def test_rules_give_no_verdict_where_a_teacher_could_disagree(fields):
    assert verdict(*fields) is None


@pytest.mark.parametrize(
    "fields",
    cases("""
    es* | canción | cancion
    es* | también | tambien
    es* | adiós | adios
    es* | comí | comi
    es* | café | cafe
    es* | teléfono | telefono
    es* | pingüino | pinguino
    de* | schön | schoen
    de* | Straße | Strasse
    """),
)
def test_an_accent_that_makes_no_other_word_is_almost_right(fields):
    assert verdict(*fields) == "almost"


langs = st.sampled_from(["en", "es", "de"])
numerals = st.integers(-300, 300).map(str)
brackets = st.sampled_from(["()", "[]", "[)", "(]", "{}"])
separators = st.sampled_from([",", ", ", ";", "; ", "|"])
pairs = st.tuples(brackets, numerals, numerals)
SHAPES = [
    "{}",
    "{}.{}",
    "{}/{}",
    "{}:{}",
    "{} mg",
    "{}%",
    "{}x + {}",
    "({},{})",
    "[{}, {})",
    "{}.{}.1",
]


def written(pair, separator):
    (opening, closing), first, second = pair
    return f"{opening}{first}{separator}{second}{closing}"


@given(pairs, st.data(), separators, langs)
def test_changing_a_bracket_or_the_order_of_a_pair_is_never_correct(pair, data, separator, lang):
    around, first, second = pair
    changes = [(data.draw(brackets), first, second), (around, second, first)]
    for changed in {*changes, (around, first, second + "0")} - {pair}:
        assert verdict("", written(pair, separator), written(changed, separator), lang) != "correct"


@given(st.sampled_from(SHAPES), st.integers(1, 999), st.integers(1, 999), st.data(), langs)
def test_changing_adding_or_dropping_a_digit_is_never_correct(shape, one, other, data, lang):
    expected = shape.format(one, other)
    at = data.draw(st.sampled_from([i for i, sign in enumerate(expected) if sign.isdigit()]))
    digit = data.draw(st.sampled_from("0123456789"))
    for new in (digit, expected[at] + digit, ""):
        answer = expected[:at] + new + expected[at + 1 :]
        if answer != expected and f"1{answer}" != expected:  # x is 1x
            assert verdict("", expected, answer, lang) != "correct"
