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

#let braces = ("⏟": math.underbrace, "⏞": math.overbrace, "⎵": math.underbracket, "⎴": math.overbracket)
#let is-rule(mark) = mark in ("‾", "_", "\u{332}", "\u{305}")
#let aligned(cell) = (left: left, right: right).at(cell.attributes.at("text-align", default: ""), default: center)

// Otherwise an equation is only as tall as a line of text.
#let tight(body) = text(top-edge: "bounds", bottom-edge: "bounds", math.equation(body))

#let enclosed(node, body, inline) = {
  let marks = node.attributes.at("notation", default: "").split()
  let (up, down) = ("updiagonalstrike" in marks, "downdiagonalstrike" in marks)
  if up or down { math.cancel(body, inverted: not up, cross: up and down) }
  else if "horizontalstrike" in marks { math.cancel(body, angle: 90deg) }
  else { box(stroke: 0.5pt, inset: (x: 3pt), outset: (y: 3pt), tight(if inline { body } else { math.display(body) })) }
}

// A grid, because a matrix has neither an alignment for each column nor rules.
#let array-of(node, formula) = {
  let rows = elements(node).map(elements).filter(row => row != ())
  if rows == () { return [] }
  let columns = calc.max(..rows.map(array.len))
  if node.attributes.at("displaystyle", default: "") == "true" { // aligned equations, without their margins
    let lines = rows.map(row => row.filter(each => "width" not in each.attributes or words(each) != ""))
    return math.vec(delim: none, gap: 0.5em, ..lines.map(line => [#line.map(each => math.display(formula(each))).join($&$.body)]))
  }
  let cell(each) = {
    let (stroke, inset) = ((:), (left: 0.35em, right: 0.35em, y: 0.2em))
    for side in ("top", "bottom", "left", "right") {
      if "border-" + side in each.attributes { stroke.insert(side, 0.5pt) }
      if each.attributes.at("padding-" + side, default: "") == "0" { inset.insert(side, 0.14em) }
    }
    grid.cell(align: aligned(each) + horizon, stroke: stroke, inset: inset, tight(formula(each)))
  }
  let cells = rows.map(row => row.map(cell) + ([],) * (columns - row.len())).flatten()
  math.vec(delim: none, grid(columns: columns, ..cells))
}

#let formula(node, inline: false) = {
  if type(node) == str { return node }
  let tag = node.tag
  if tag in ("mi", "mo", "mn", "mtext") {
    let content = words(node).replace(regex("[\u{2061}-\u{2064}]"), "")
    if content == "," and node.attributes.at("rspace", default: "") == "0" { return math.class("normal", ",") }
    return if content == "" { [] } else if tag in ("mi", "mo") and content.clusters().len() == 1 {
      [#symbol(content)]
    } else if tag in ("mi", "mo") { math.op(content) } else { text(content) }
  }
  if tag == "mtable" { return array-of(node, formula) }
  let parts = ()
  for child in node.children { parts.push(formula(child, inline: inline)) }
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
  else if tag in ("munder", "mover") and words(node.children.last()) in braces { braces.at(words(node.children.last()))(a) }
  else if tag == "munder" {
    if is-rule(words(node.children.last())) { math.underline(a) } else { math.attach(math.limits(a), b: b) }
  }
  else if tag == "munderover" { math.attach(math.limits(a), b: b, t: c) }
  else if tag == "mover" {
    let mark = words(node.children.last())
    let mark = accents.at(mark, default: mark)
    if is-rule(mark) { math.overline(a) }
    else if mark in accents.values() { math.accent(a, mark) }
    else { math.attach(math.limits(a), t: b) }
  }
  else if tag == "menclose" { enclosed(node, all, inline) }
  else if tag == "mphantom" { hide(all) }
  else if tag == "mspace" {
    if "width" not in node.attributes { return [] }
    let width = node.attributes.width.match(regex("^(-?\\d{1,2}(?:\\.\\d+)?)em$"))
    h(if width == none { 0.2em } else { float(width.captures.first()) * 1em })
  }
  else if node.attributes.at("color", default: "").match(regex("^#[0-9a-fA-F]{6}$")) != none {
    text(fill: rgb(node.attributes.color), all)
  }
  else if tag == "mrow" and words(node).starts-with(regex("[(\\[{|]")) { math.lr(all) }
  else { all }
}

#let shrunk(body, width) = context {
  let ratio = width / calc.max(measure(body).width, 1pt)
  if ratio < 1 { box(scale(ratio * 100%, reflow: true, box(width: width / ratio + 1pt, body))) } else { body }
}

// A formula that is wider than the page breaks at its operators. A term that still is too wide shrinks.
#let equation(node) = context {
  let room = 14.5cm // the text's width, less a list's indentation
  let is-block = node.attributes.at("display", default: "") == "block"
  let whole = math.equation(block: is-block, formula(node, inline: not is-block))
  if measure(whole).width <= room { return whole }
  let size = if is-block { math.display } else { math.inline }
  let terms = elements(node).map(each => formula(each, inline: not is-block)).map(term => {
    let alone = math.equation(size(term))
    if measure(alone).width > room { shrunk(alone, room) } else { term }
  })
  let broken = math.equation(size(terms.sum(default: [])))
  if is-block { align(center, par(leading: 1.1em, broken)) } else { broken }
}

#let shown(node) = {
  if type(node) == str { return node }
  let tag = node.tag
  if tag == "math" { return equation(node) }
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
  else if tag in ("h1", "h2", "h3", "h4", "h5", "h6") { heading(level: 2, all) }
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
