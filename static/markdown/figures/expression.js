// Arithmetic in one variable, parsed into closures. Nothing here is ever run as JavaScript.

const MAX_LENGTH = 200;
const FUNCTIONS = new Map([
  ..."sin cos tan asin acos atan sinh cosh tanh sqrt cbrt exp abs floor ceil round sign log2 log10 min max pow"
    .split(" ")
    .map((name) => [name, Math[name]]),
  ...["sin", "cos", "tan"].map((name) => [`arc${name}`, Math[`a${name}`]]),
  ["ln", Math.log],
  ["log", (value, base = 10) => Math.log(value) / Math.log(base)],
  ["sec", (value) => 1 / Math.cos(value)],
  ["csc", (value) => 1 / Math.sin(value)],
  ["cot", (value) => 1 / Math.tan(value)],
]);
const CONSTANTS = new Map([["pi", Math.PI], ["e", Math.E]]);
const SPELLINGS = { "**": "^", "−": "-", "×": "*", "·": "*", "÷": "/", π: "pi", "²": "^2", "³": "^3", "√": "sqrt" };
const NAMES = [...FUNCTIONS.keys(), ...CONSTANTS.keys()].sort((a, b) => b.length - a.length);
const TOKEN = new RegExp(`(?:\\d+\\.?\\d*|\\.\\d+)(?:e-?\\d+)?|${NAMES.join("|")}|\\S`, "g");

// A negative number has a real odd root: (-8)^(1/3) is -2, not NaN.
function power(base, exponent) {
  if (base >= 0 || Number.isInteger(exponent)) return base ** exponent;
  const root = [3, 5, 7, 9].find((odd) => Math.abs(exponent * odd - Math.round(exponent * odd)) < 1e-9);
  return root ? (-base) ** exponent * (-1) ** Math.round(exponent * root) : NaN;
}

const OPERATORS = { "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b, "^": power };
const joined = (sign, left, right) => (x) => OPERATORS[sign](left(x), right(x));

export function compile(source) {
  if (source.length > MAX_LENGTH) throw new RangeError("The expression is too long.");
  const text = source.toLowerCase().replace(/^\s*\w(?:\(\w\))?\s*=/, "");
  const tokens = text.replace(/\*\*|[−×·÷π²³√]/g, (sign) => SPELLINGS[sign]).match(TOKEN) ?? [];
  let [at, bars] = [0, 0];
  const take = (...wanted) => (wanted.includes(tokens[at]) ? tokens[at++] : null);
  const refuse = () => {
    throw new SyntaxError(`Cannot read ${source}`);
  };
  const closed = (value, closer) => (take(closer) ? value : refuse());

  function sum() {
    let value = product();
    for (let sign; (sign = take("+", "-")); ) value = joined(sign, value, product());
    return value;
  }
  function product() {
    let value = signed();
    const isImplied = () => /^[a-z(]/.test(tokens[at] ?? "") || (tokens[at] === "|" && !bars);
    for (let sign; (sign = take("*", "/") ?? (isImplied() && "*")); ) value = joined(sign, value, signed());
    return value;
  }
  function signed() {
    const sign = take("+", "-");
    if (sign) return joined(sign, () => 0, signed());
    const base = atom();
    return take("^") ? joined("^", base, signed()) : base;
  }
  function atom() {
    const token = tokens[at++] ?? refuse();
    if (token === "x" || token === "t") return (x) => x;
    if (token === "(") return closed(sum(), ")");
    if (token === "|") {
      bars++;
      const inner = closed(sum(), "|");
      bars--;
      return (x) => Math.abs(inner(x));
    }
    if (FUNCTIONS.has(token)) return call(FUNCTIONS.get(token), token === "sqrt");
    const value = CONSTANTS.get(token) ?? Number(token);
    return Number.isNaN(value) ? refuse() : () => value;
  }
  // "sin 2x" could mean two things, so only a root may go without brackets.
  function call(apply, mayBeBare) {
    const hasBrackets = take("(");
    const parts = [hasBrackets ? sum() : mayBeBare ? atom() : refuse()];
    while (hasBrackets && take(",")) parts.push(sum());
    const value = (x) => apply(...parts.map((part) => part(x)));
    return hasBrackets ? closed(value, ")") : value;
  }

  const value = sum();
  return at === tokens.length ? value : refuse();
}
