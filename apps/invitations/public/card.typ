// The printable card (5 × 7 in) and the link-preview image (1200 × 630), in the four templates.
// Everything arrives as JSON, so no text from a host is ever read as markup.
#let d = json(bytes(sys.inputs.data))
#let wide = d.format == "preview"
#let (W, H) = if wide { (600pt, 315pt) } else { (360pt, 504pt) }
#let ink = d.ink.pairs().map(((name, hex)) => (name, rgb(hex))).to-dict()

#set document(title: d.title)
#set page(width: W, height: H, margin: 0pt, fill: ink.paper)
#set text(font: d.body.family, size: d.body.scale * if wide { 14pt } else { 10.5pt }, fill: ink.text, lang: d.language, number-type: "lining")
#set par(leading: 0.55em, spacing: 0pt)

#let art(name, ..size) = image(bytes(d.art.at(name)), format: "svg", ..size)
#let caps(words, fill: ink.label, size: 0.78em) = text(size: size, tracking: 0.16em, fill: fill, upper(words))
#let display(words, size, fill: ink.heading) = {
  set par(leading: (d.heading.leading - 0.72) * 1em)
  text(font: d.heading.family, size: size * d.heading.scale, fill: fill, top-edge: 0.72em, bottom-edge: -0.05em, words)
}
// The narrowest measure that takes no more lines, so that no word is left alone on the last.
#let balanced(body) = layout(area => {
  let height(width) = measure(block(width: width, body)).height
  let (narrow, enough) = (area.width / 2, area.width)
  for _ in range(5) {
    let middle = (narrow + enough) / 2
    if height(middle) > height(area.width) { narrow = middle } else { enough = middle }
  }
  block(width: enough, body)
})
#let title(size, fill: ink.heading) = pad(bottom: size * d.fit * 0.2, top: size * d.fit * 0.06, balanced(display(d.title, size * d.fit, fill: fill)))
#let pile(gap, ..parts) = stack(spacing: gap, ..parts.pos().filter(part => part != none))

// Long texts are set on a wider measure and scaled down, so they never leave their area.
#let fitted(x, y, width, height, how, body) = place(dx: x, dy: y, context {
  let zoom = 1.0
  while zoom > 0.3 and measure(block(width: width / zoom, body)).height * zoom > height { zoom -= 0.04 }
  let set-wide = box(width: width / zoom, align(how.x, body))
  block(width: width, height: height, align(how, scale(zoom * 100%, reflow: true, set-wide)))
})

#let subtitle = if not wide and d.subtitle != "" { block(width: 84%, balanced(emph(d.subtitle))) }
#let when = layout(area => {
  let line = [#d.date #h(0.3em)·#h(0.3em) #d.time]
  if measure(line).width <= area.width { line } else [#d.date \ #d.time]
})
#let places = if not wide and d.places.len() > 0 {
  let across = if d.places.len() > 3 or (d.places.len() == 2 and d.template in ("classic", "festive")) { 2 } else { 1 }
  grid(columns: (1fr,) * across, gutter: 12pt, ..d.places.map(place => {
    if place.label != "" { caps(place.label, size: 0.68em); linebreak() }
    place.name
    if place.address != "" { linebreak(); text(size: 0.8em, fill: ink.soft, place.address) }
  }))
}
#let notes = if not wide and d.notes.len() > 0 { text(size: 0.85em, d.notes.join(linebreak())) }
#let addressee = if d.guest != "" {
  emph(d.guest)
  for line in (d.seats, d.table).filter(line => line != "") { linebreak(); caps(line, size: 0.68em) }
}
#let code = if "qr" in d.art { link(d.link, art("qr", width: 58pt)) }
#let reply = if code != none and addressee != none {
  grid(columns: 2, gutter: 9pt, align: left + horizon, code, box(width: 122pt, addressee))
} else if code != none { code } else { addressee }

#let classic() = {
  let inset = 14pt
  place(dx: inset - 4pt, dy: inset - 4pt, rect(width: W - 2 * inset + 8pt, height: H - 2 * inset + 8pt, stroke: 2pt + ink.accent))
  place(dx: inset, dy: inset, rect(width: W - 2 * inset, height: H - 2 * inset, stroke: 0.5pt + ink.accent))
  for (across, x) in ((left, 1), (right, -1)) {
    for (down, y) in ((top, 1), (bottom, -1)) {
      place(across + down, dx: x * 20pt, dy: y * 20pt, scale(x: x * 100%, y: y * 100%, art("corner", width: if wide { 112pt } else { 84pt })))
    }
  }
  let crest = box(width: 62pt, { art("wreath", width: 62pt); place(center + horizon, text(13pt, fill: ink.heading, d.monogram)) })
  let (x, y) = if wide { (90pt, 34pt) } else { (52pt, 40pt) }
  fitted(x, y, W - 2 * x, H - 2 * y, center + horizon, pile(if wide { 14pt } else { 16pt },
    crest, caps(d.occasion), title(if wide { 78pt } else { 52pt }), subtitle, art("flourish", width: 130pt), when, places, notes, reply))
}

#let botanical() = {
  place(rect(width: W, height: H, fill: ink.tint))
  let (x, y) = if wide { (125pt, 20pt) } else { (32pt, 30pt) }
  let arch(by, ..paint) = place(dx: x + by, dy: y + by, rect(width: W - 2 * (x + by), height: H - y - 2 * by + if wide { 40pt } else { -y }, radius: (top: W / 2 - x - by), ..paint))
  arch(0pt, fill: ink.paper)
  arch(7pt, stroke: 0.6pt + ink.accent)
  place(dx: -10pt, dy: -8pt, art("spray", width: if wide { 255pt } else { 205pt }))
  place(right + bottom, dx: 14pt, dy: 12pt, rotate(180deg, art("spray", width: if wide { 185pt } else { 150pt })))
  let area = if wide { (175pt, 88pt, 250pt, 186pt) } else { (72pt, 112pt, 216pt, 326pt) }
  fitted(..area, center + horizon, pile(13pt,
    caps(d.occasion), title(if wide { 72pt } else { 58pt }), subtitle, if wide { d.date } else { when }, places, notes, reply))
}

#let modern() = {
  let (side, poster) = if wide { (34pt, H) } else { (26pt, 318pt) }
  place(rect(width: W, height: poster, fill: ink.band))
  let cutouts = if wide { 240pt } else { 190pt }
  place(right, dy: poster - cutouts * 0.8, art("cutouts", width: cutouts))
  place(dx: side, dy: 26pt, block(width: W - 2 * side, stroke: (bottom: 1pt + ink.on_band), inset: (bottom: 8pt),
    [#caps(d.occasion, fill: ink.on_band) #h(1fr) #caps(d.year, fill: ink.on_band)]))
  if wide {
    fitted(side, 64pt, 305pt, 220pt, left + bottom, pile(16pt, title(104pt, fill: ink.on_band), text(fill: ink.on_band, size: 1.2em, d.date)))
  } else {
    fitted(side, 58pt, W - 2 * side, 112pt, left + top, title(82pt, fill: ink.on_band))
    fitted(side, 190pt, 138pt, 108pt, left + bottom, text(fill: ink.on_band, d.subtitle))
    let date = grid(columns: 2, gutter: 9pt, align: horizon, display(d.day, 46pt), [#text(1.35em, d.month) \ #d.weekday, #d.time])
    fitted(side, poster + 20pt, 190pt, H - poster - 42pt, left + top, pile(12pt, date, places, notes))
    fitted(232pt, poster + 20pt, W - 232pt - side, H - poster - 42pt, right + top, pile(8pt, code, addressee))
  }
}

#let festive() = {
  let confetti = art("confetti", height: if wide { 220pt } else { 390pt })
  place(dx: 2pt, dy: 84pt, confetti)
  place(right, dx: -2pt, dy: 84pt, rotate(180deg, confetti))
  place(center, box(width: 1800pt, art("banner", width: 1800pt)))
  place(bottom, rect(width: W, height: 12pt, fill: ink.band))
  for n in range(int(W / 20pt)) { place(bottom, dx: n * 20pt, dy: -1pt, circle(radius: 10pt, fill: ink.band)) }
  let ribbon = rotate(-2.5deg, box(fill: ink.band, inset: (x: 14pt, y: 6pt), caps(d.occasion, fill: ink.on_band)))
  let x = if wide { 70pt } else { 50pt }
  fitted(x, 96pt, W - 2 * x, H - 130pt, center + horizon, pile(if wide { 12pt } else { 14pt },
    ribbon, rotate(-2.5deg, title(if wide { 84pt } else { 64pt })), art("garland", width: 150pt), subtitle, when, places, notes, reply))
}

#(classic: classic, botanical: botanical, modern: modern, festive: festive).at(d.template)()
