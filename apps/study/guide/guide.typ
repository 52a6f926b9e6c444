// The guide arrives as a tree of HTML and MathML elements. Its strings are only ever shown.
#let guide = json(bytes(sys.inputs.guide))
#let accent = rgb("#a8482a")
#let faint = rgb("#e4dccf")

#set document(title: guide.title)
#set page(paper: "a4", margin: (x: 2.2cm, y: 2.4cm), numbering: "1")
#set text(font: ("Source Sans 3", "New Computer Modern Math"), size: 11pt, lang: guide.lang)
#set par(leading: 0.7em, spacing: 1.1em)
#set table(stroke: 0.5pt + faint, inset: 6pt)
#show heading: set text(font: ("Fraunces", "Source Sans 3"), weight: 600)
#show heading.where(level: 1): set text(size: 16pt, fill: accent)
#show heading.where(level: 1): set block(above: 1.7em, below: 0.9em)
#show heading.where(level: 2): set text(size: 12pt)
#show heading.where(level: 2): set block(above: 1.3em, below: 0.8em)

#let words(node) = if type(node) == str { node } else { node.children.map(words).sum(default: "") }
#let elements(node) = node.children.filter(child => type(child) != str)
#let accents = ("→": "\u{20d7}", "^": "\u{302}", "ˆ": "\u{302}", "~": "\u{303}", "˜": "\u{303}",
  "¯": "\u{304}", "˙": "\u{307}", "¨": "\u{308}")

#let formula(node) = {
  if type(node) == str { return node }
  let tag = node.tag
  if tag in ("mi", "mo", "mn", "mtext") {
    let content = words(node).replace(regex("[\u{2061}-\u{2064}]"), "")
    return if content == "" { [] } else if tag in ("mi", "mo") and content.clusters().len() == 1 {
      [#symbol(content)]
    } else if tag in ("mi", "mo") { math.op(content) } else { text(content) }
  }
  if tag == "mtable" {
    let rows = elements(node).map(row => elements(row).map(formula))
    return math.mat(delim: none, ..rows)
  }
  let parts = ()
  for child in node.children { parts.push(formula(child)) }
  let (a, b, c) = (parts + ([], [], [])).slice(0, 3)
  let all = parts.sum(default: [])
  if tag == "mfrac" {
    if "linethickness" in node.attributes { math.vec(delim: none, a, b) } else { math.frac(a, b) }
  }
  else if tag == "msqrt" { math.sqrt(all) }
  else if tag == "mroot" { math.root(b, a) }
  else if tag == "msup" {
    let mark = words(node.children.last())
    if mark in ("′", "″", "‴") {
      math.attach(a, tr: math.primes(("′", "″", "‴").position(each => each == mark) + 1))
    } else { math.attach(a, tr: b) }
  }
  else if tag == "msub" { math.attach(a, br: b) }
  else if tag == "msubsup" { math.attach(a, br: b, tr: c) }
  else if tag == "munder" { math.attach(math.limits(a), b: b) }
  else if tag == "munderover" { math.attach(math.limits(a), b: b, t: c) }
  else if tag == "mover" {
    let mark = words(node.children.last())
    let mark = accents.at(mark, default: mark)
    if mark in ("‾", "_") { math.overline(a) }
    else if mark in accents.values() { math.accent(a, mark) }
    else { math.attach(math.limits(a), t: b) }
  }
  else if tag == "mspace" { h(0.2em) }
  else if tag == "mrow" and words(node).starts-with(regex("[(\\[{|]")) { math.lr(all) }
  else { all }
}

#let shown(node) = {
  if type(node) == str { return node }
  let tag = node.tag
  if tag == "math" {
    return math.equation(block: node.attributes.at("display", default: "") == "block", formula(node))
  }
  if tag == "pre" { return block(fill: luma(246), inset: 8pt, width: 100%, raw(words(node), block: true)) }
  if tag == "code" { return raw(words(node)) }
  if tag == "table" {
    let rows = elements(node).map(elements).flatten()
    return table(columns: rows.first().children.len(), ..rows.map(row => row.children.map(shown)).flatten())
  }
  let parts = ()
  for child in node.children { parts.push([#shown(child)]) }
  let all = parts.sum(default: [])
  if tag == "p" { parbreak() + all + parbreak() }
  else if tag == "br" { linebreak() }
  else if tag in ("strong", "th") { strong(all) }
  else if tag == "em" { emph(all) }
  else if tag == "s" { strike(all) }
  else if tag == "ul" { list(tight: false, spacing: 0.95em, ..parts) }
  else if tag == "ol" { enum(tight: false, spacing: 0.9em, start: int(node.attributes.at("start", default: "1")), ..parts) }
  else if tag in ("h3", "h4", "h5", "h6") { heading(level: 2, all) }
  else if tag == "blockquote" { block(stroke: (left: 2pt + faint), inset: (left: 10pt, y: 4pt), all) }
  else if tag == "hr" { line(length: 100%, stroke: faint) }
  else { all }
}

#block(below: 1em, text(font: ("Fraunces", "Source Sans 3"), size: 24pt, weight: 600, guide.title))
#text(fill: luma(90), guide.subtitle)
#for section in guide.sections {
  heading(level: 1, section.title)
  shown(section.body)
}
