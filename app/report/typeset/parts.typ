// What both documents are made of. People's text arrives as JSON strings, which Typst never reads as markup.
#let data = json(bytes(sys.inputs.data))

#let ink = rgb("#16202e")
#let line-colour = rgb("#dde2e9")
#let tones = (
  neutral: rgb("#535f71"), info: rgb("#1759c4"), good: rgb("#12693f"), warn: rgb("#835200"), bad: rgb("#b3261e"),
  series-1: rgb("#1f63cf"), series-2: rgb("#0b7b85"), series-3: rgb("#8a46b8"), series-4: rgb("#b4530f"),
)
#let wash(tone) = tones.at(tone).lighten(88%)
#let muted(body) = text(fill: tones.neutral, body)
#let toned(tone, body) = text(fill: tones.at(tone), weight: "semibold", body)
#let notice(tone, body) = block(width: 100%, fill: wash(tone), inset: 7pt, radius: 3pt, body)

#let rows(columns, headings, cells) = table(
  columns: columns,
  stroke: (_, y) => if y > 0 { (top: 0.5pt + line-colour) },
  inset: (x, _) => (left: if x == 0 { 0pt } else { 8pt }, right: 0pt, y: 4.5pt),
  table.header(..headings.map(heading => text(7.5pt, weight: "semibold", muted(heading)))),
  ..cells.flatten(),
)

#let paper(body) = {
  set document(title: data.title + ": " + data.trainee)
  set text(font: data.fonts, size: 9pt, fill: ink, lang: "en", hyphenate: false)
  set par(leading: 0.55em, spacing: 0.8em)
  set page(paper: "a4", margin: (x: 17mm, top: 16mm, bottom: 20mm), footer: context text(7pt, muted(
    grid(columns: (1fr, auto), gutter: 1em, data.footer, counter(page).display("1 / 1", both: true)),
  )))
  show heading.where(level: 1): set text(19pt, weight: "semibold")
  show heading.where(level: 2): set text(11.5pt, weight: "semibold")
  show heading.where(level: 2): set block(above: 1.6em, below: 0.7em)
  show heading.where(level: 3): set text(9pt, weight: "semibold")
  show regex("[!-~]{70,}"): long => long.text.clusters().map(box).join()  // or it would run off the page

  toned("info")[Crosscheck] + muted([ · ] + data.title)
  heading(level: 1, data.trainee)
  grid(
    columns: (auto, 1fr, auto, 1fr), column-gutter: 10pt, row-gutter: 6pt,
    ..data.facts.map(((name, value)) => (muted(name), value)).flatten(),
  )
  for (tone, message) in data.notices { notice(tone, message) }
  body
}

#let evidence() = {
  heading(level: 2)[Evidence by competency]
  if data.competencies == () { muted[No evidence is tied to an Observable Behavior.] }
  for competency in data.competencies {
    heading(level: 3, competency.name)
    grid(
      columns: (38pt, 1fr, 1fr), column-gutter: 8pt, row-gutter: 5pt,
      ..competency.behaviors.map(ob => (
        muted("OB " + ob.id),
        ob.label,
        ob.moments.map(((tone, moment)) => box(text(8pt, fill: tones.at(tone), moment))).join(h(7pt, weak: true)),
      )).flatten(),
    )
  }
  if data.unshown != "" { block(above: 1.2em, muted(data.unshown)) }
  if data.items != () {
    heading(level: 2)[Evidence in order of time]
    rows((auto, 78pt, 1fr), ("Time", "Finding", "What happened"), data.items.map(item => (
      item.time,
      toned(item.tone, item.label),
      text(weight: "semibold", item.title) + linebreak() + item.sentence + linebreak() + text(7.5pt, muted(item.about)),
    )))
  }
  if data.routine != "" {
    heading(level: 3)[Routine successes]
    par(data.routine)
  }
  for note in data.notes { par(muted(note)) }
}
