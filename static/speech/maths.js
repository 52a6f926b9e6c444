// MathML as a teacher reads it aloud. The words follow the text's language, not the page's,
// so they cannot come from the page's translations.

const LANGUAGES = ["en", "es", "de"];
const WORDS = {
  "+": ["plus", "más", "plus"],
  "−": ["minus", "menos", "minus"],
  "±": ["plus or minus", "más o menos", "plus minus"],
  "×": ["times", "por", "mal"],
  "÷": ["divided by", "entre", "geteilt durch"],
  "/": ["over", "entre", "durch"],
  "=": ["equals", "es igual a", "gleich"],
  "≠": ["is not equal to", "es distinto de", "ungleich"],
  "≈": ["is about", "es aproximadamente", "ist ungefähr"],
  "<": ["is less than", "es menor que", "kleiner als"],
  ">": ["is greater than", "es mayor que", "größer als"],
  "≤": ["is at most", "es menor o igual que", "kleiner gleich"],
  "≥": ["is at least", "es mayor o igual que", "größer gleich"],
  "→": ["to", "tiende a", "gegen"],
  "⇒": ["implies", "implica", "daraus folgt"],
  "∈": ["in", "pertenece a", "Element von"],
  "∞": ["infinity", "infinito", "unendlich"],
  "∑": ["the sum", "la suma", "Summe"],
  "∏": ["the product", "el producto", "Produkt"],
  "∫": ["the integral", "la integral", "Integral"],
  "!": ["factorial", "factorial", "Fakultät"],
  "′": ["prime", "prima", "Strich"],
  "°": ["degrees", "grados", "Grad"],
  "?": ["what", "cuánto", "wie viel"],
  "|": ["bar", "barra", "Strich"],
  "(": ["open bracket,", "abre paréntesis,", "Klammer auf,"],
  ")": [", close bracket,", ", cierra paréntesis,", ", Klammer zu,"],
  "^2": ["squared", "al cuadrado", "zum Quadrat"],
  "^": ["to the power", "elevado a", "hoch"],
  "√": ["the square root of", "la raíz cuadrada de", "Wurzel aus"],
  "ⁿ√": ["the root of index # of", "la raíz de índice # de", "Wurzel vom Grad # aus"],
  _: ["sub", "sub", "Index"],
  "‾": ["with a bar", "con barra", "überstrichen"],
  "…‾": ["repeating", "periódico", "Periode"],
  "[point]": ["point", "coma", "Komma"],
  "(k)": ["choose", "sobre", "über"],
  "[from]": ["from", "desde", "von"],
  "[to]": ["to", "hasta", "bis"],
  "[and]": ["and", "y", "und"],
};
const SAME_AS = { "-": "−", "⋅": "×", "·": "×", "∗": "×", "∘": "°", "⟹": "⇒" };
const INVISIBLE = /[\u2061-\u2064\u200b]/g;
const isToken = (node) => !node.children.length || (node.children.length === 1 && isToken(node.children[0]));

export function spokenMaths(math, lang) {
  const column = LANGUAGES.indexOf(lang.slice(0, 2).toLowerCase());
  // In any other language, the voice gets the symbols and reads those that it knows.
  const word = (sign) => WORDS[SAME_AS[sign] ?? sign]?.[column] ?? (/^\[\w+\]$/.test(sign) ? "" : sign);
  const grouped = (node) => (isToken(node) ? say(node) : `${word("(")} ${say(node)} ${word(")")}`);

  function power(node) {
    const text = node.textContent;
    if (/^[′∘°]+$/.test(text)) return [...text].map(word).join(" ");
    return text === "2" ? word("^2") : `${word("^")} ${grouped(node)}`;
  }

  function fraction(node, top, bottom) {
    if (parseFloat(node.getAttribute("linethickness")) === 0) return `${say(top)} ${word("(k)")} ${say(bottom)}`;
    const isMixed = node.previousElementSibling?.localName === "mn" && /^\d+$/.test(node.textContent);
    return `${isMixed ? word("[and]") : ""} ${grouped(top)} ${word("/")} ${grouped(bottom)}`;
  }

  function say(node) {
    const [first, second, third] = node.children;
    const hasLimits = first && /^(lim|[∑∏∫])/.test(first.textContent);
    switch (node.localName) {
      case "annotation":
      case "mphantom":
        return "";
      case "mfrac":
        return fraction(node, first, second);
      case "msqrt":
        return `${word("√")} ${isToken(node) ? sayAll(node) : `${word("(")} ${sayAll(node)} ${word(")")}`}`;
      case "mroot":
        return `${word("ⁿ√").replace("#", say(second))} ${grouped(first)}`;
      case "msup":
        return `${say(first)} ${power(second)}`;
      case "msub":
        return `${say(first)} ${hasLimits || /^\d+$/.test(second.textContent) ? "" : word("_")} ${say(second)}`;
      case "msubsup":
      case "munderover":
        if (!hasLimits) return `${say(first)} ${word("_")} ${say(second)} ${power(third)}`;
        return `${say(first)} ${word("[from]")} ${say(second)} ${word("[to]")} ${say(third)},`;
      case "menclose":
        if (node.getAttribute("notation") !== "top") return sayAll(node);
        return /^\d+$/.test(node.textContent) ? `, ${word("…‾")} ${sayAll(node)}` : `${sayAll(node)} ${word("‾")}`;
      case "mtr":
        return `${sayAll(node)};`;
      default:
        return first ? sayAll(node) : word(node.textContent.replace(INVISIBLE, "").normalize("NFKC").trim());
    }
  }

  const sayAll = (node) => [...node.children].map(say).join(" ");

  return say(math)
    .replace(/(\d) ([.,]) (?=\d)/g, "$1$2")
    .replace(/(\d) ?[.,] ,/g, `$1 ${word("[point]")},`) // before a repeating decimal
    .replace(/\s*,[\s,]*(?=\s|$)/g, ",")
    .replace(/,$/, "");
}
